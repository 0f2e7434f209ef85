"""An OpenAI-compatible server that says what a test tells it to, and misbehaves on request."""

import json
import re
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-example-key-that-must-stay-secret"
NAME = "example-model"


@dataclass
class Reply:
    text: str = ""
    calls: tuple = ()
    """Pairs of a tool's name and its arguments, which may be broken JSON as a string."""
    status: int = 200
    error: dict | None = None
    """The body of a refusal."""
    ending: str = ""
    cut: bool = False
    """The stream ends before the reply has."""
    pause: threading.Event | None = None
    """It waits for this after half of its words."""
    tokens: int | None = 100


# As llama.cpp and OpenAI refuse a prompt that doesn't fit.
TOO_LONG = Reply(
    status=400, error={"code": 400, "type": "exceed_context_size_error", "n_ctx": 4096}
)
TOO_LONG_FOR_OPENAI = Reply(status=400, error={"code": "context_length_exceeded"})


def calls(name, arguments=None, text=""):
    return Reply(text, ((name, arguments or {}),))


def gives(**fields):
    """A structured reply, which the client asks for as a tool call."""
    return calls("final_result", fields)


def prompt_of(request):
    return next(each["content"] for each in request["messages"] if each["role"] == "user")


def results_of(request):
    return [each["content"] for each in request["messages"] if each["role"] == "tool"]


def with_context(characters):
    """Answers `doctor` from only the end of its prompt, as Ollama does when that doesn't fit."""

    def reply(request):
        seen = re.search(r"code is (\d+)", prompt_of(request)[-characters:])
        return calls("report_code", {"code": seen[1] if seen else "1234"})

    return reply


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.settings = {
            "model": NAME,
            "model_url": f"http://127.0.0.1:{self.server_port}/v1",
            "model_key": KEY,
        }
        self.will()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def will(self, *replies):
        """In turn, and the last for ever. Each is a Reply, text, or a function of the request."""
        self.replies, self.requests = list(replies) or ["Nothing was planned."], []

    def next_reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply

    def handle_error(self, *_):
        """A client that gave up is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        authorised = self.headers["Authorization"] == f"Bearer {KEY}"
        reply = self.server.next_reply(request) if authorised else Reply(status=401)
        streams = reply.status == 200 and request.get("stream")
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        made = [
            {"index": n, "id": f"call_{time.monotonic_ns()}", "type": "function"}
            | {"function": {"name": name, "arguments": _as_text(arguments)}}
            for n, (name, arguments) in enumerate(reply.calls)
        ]
        ending = {"index": 0, "finish_reason": reply.ending or ("tool_calls" if made else "stop")}
        usage = reply.tokens and {"prompt_tokens": reply.tokens - 1, "completion_tokens": 1}
        usage = usage and usage | {"total_tokens": reply.tokens}
        if reply.status != 200:
            # As careless providers do.
            careless = {"message": f"Refused: {self.headers['Authorization']}"}
            self._send({"error": reply.error or careless})
        elif not streams:
            message = {"role": "assistant", "content": reply.text, "tool_calls": made or None}
            choices = [ending | {"message": message}]
            self._send(_HEAD | {"object": "chat.completion", "choices": choices, "usage": usage})
        else:
            self._stream(reply, made, ending, usage)

    def _stream(self, reply, made, ending, usage):
        pieces = [reply.text[n : n + 5] for n in range(0, len(reply.text), 5)]
        for place, piece in enumerate(pieces):
            if reply.pause and place == len(pieces) // 2:
                time.sleep(0.2)
            self._chunk({"index": 0, "delta": {"content": piece}})
            if reply.pause and place == len(pieces) // 2:
                reply.pause.wait(60)
        if made:
            self._chunk({"index": 0, "delta": {"tool_calls": made}})
        if not reply.cut:
            self._chunk(ending | {"delta": {}}, usage=usage)
            self.wfile.write(b"data: [DONE]\n\n")

    def _chunk(self, choice, **more):
        chunk = _HEAD | {"object": "chat.completion.chunk", "choices": [choice], **more}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def _send(self, document):
        self.wfile.write(json.dumps(document).encode())


_HEAD = {"id": "example", "created": 1, "model": NAME}


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
