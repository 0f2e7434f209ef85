"""OpenAI's, Anthropic's and Google's APIs, by stand-ins that speak as their libraries expect."""

import json
import logging
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

import pytest
from pydantic import BaseModel

from forkyard.core.catalog import Catalog
from forkyard.llm import failures
from forkyard.llm.budget import Allowance
from forkyard.llm.providers import model_of
from forkyard.llm.records import ModelFailed, Offer
from forkyard.llm.session import Session
from forkyard.settings.config import Config, load_config
from support.model_server import KEY, NAME, ModelServer, Reply, calls, gives

AMBIENT_KEY = "example-key-of-another-program"
SCHEMA = {"type": "object", "properties": {"tank": {"type": "string"}}}


class Seen(NamedTuple):
    path: str
    headers: dict
    body: dict


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def anthropic_events(reply):
    usage = {"input_tokens": reply.tokens - 1, "output_tokens": 1}
    message = {"id": "example", "type": "message", "role": "assistant", "model": NAME}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    block = {"type": "text", "text": ""}
    deltas = [{"type": "text_delta", "text": half} for half in halves(reply.text)]
    for name, arguments in reply.calls:
        block = {"type": "tool_use", "id": "toolu_1", "name": name, "input": {}}
        pieces = halves(json.dumps(arguments))
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in pieces]
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield from ({"type": "content_block_delta", "index": 0, "delta": each} for each in deltas)
    if not reply.cut:
        stop = {"stop_reason": "tool_use" if reply.calls else "end_turn"}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}


def anthropic_whole(reply):
    content = [{"type": "tool_use", "id": "toolu_1", "name": n, "input": a} for n, a in reply.calls]
    return next(anthropic_events(reply))["message"] | {
        "content": content,
        "stop_reason": "tool_use",
    }


def google_events(reply):
    parts = [{"functionCall": {"name": name, "args": args}} for name, args in reply.calls]
    parts = parts or [{"text": half} for half in halves(reply.text)]
    usage = {"promptTokenCount": reply.tokens - 1, "candidatesTokenCount": 1}
    for part in parts:
        ending = {"finishReason": "STOP"} if part is parts[-1] and not reply.cut else {}
        candidate = {"content": {"role": "model", "parts": [part]}} | ending
        yield {"candidates": [candidate], "usageMetadata": usage, "modelVersion": NAME}


def openai_whole(reply):
    text = {"type": "output_text", "text": reply.text, "annotations": []}
    output = [
        {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": name}
        | {"arguments": json.dumps(arguments)}
        for name, arguments in reply.calls
    ] or [{"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}]
    usage = {"input_tokens": reply.tokens - 1, "output_tokens": 1, "total_tokens": reply.tokens}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": NAME}
    return head | {"status": "completed", "output": output, "usage": usage}


def openai_events(reply):
    whole = openai_whole(reply)
    (item,) = whole["output"]
    kind, empty = ("function_call_arguments", {"arguments": ""})
    if not reply.calls:
        kind, empty = ("output_text", {"content": []})
    place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    started = whole | {"status": "in_progress", "output": [], "usage": None}
    events = [
        ("created", {"response": started}),
        ("output_item.added", {"output_index": 0, "item": item | empty}),
        *(
            (f"{kind}.delta", place | {"delta": half})
            for half in halves(item.get("arguments", reply.text))
        ),
    ]
    if not reply.cut:
        events += [("output_item.done", {"output_index": 0, "item": item})]
        events += [("completed", {"response": whole})]
    for number, (name, event) in enumerate(events):
        yield {"type": f"response.{name}", "sequence_number": number} | event


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.next_reply(Seen(self.path, headers, body))
        google, openai = "/models/" in self.path, self.path.endswith("/responses")
        streams = reply.status == 200 and (body.get("stream") or "alt=sse" in self.path)
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        if reply.status != 200:
            # As careless providers do.
            sent = json.dumps({"error": {"code": reply.status, "message": f"Refused: {headers}"}})
        elif not streams:
            whole = openai_whole if openai else anthropic_whole
            sent = json.dumps(next(google_events(reply)) if google else whole(reply))
        elif google:
            sent = "".join(f"data: {json.dumps(each)}\n\n" for each in google_events(reply))
        else:
            events = (openai_events if openai else anthropic_events)(reply)
            sent = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.wfile.write(sent.encode())


@pytest.fixture(scope="module")
def stand_in():
    with ModelServer() as server:
        server.RequestHandlerClass = Handler
        yield server


@pytest.fixture(params=["openai", "anthropic", "google"])
def provider(request, stand_in, monkeypatch):
    url = f"http://127.0.0.1:{stand_in.server_port}"
    settings = {"model": NAME, "model_provider": request.param, "model_url": url, "model_key": KEY}
    if request.param == "openai":
        # With a URL of Forkyard's, the stand-in would be taken for a compatible server.
        settings["model_url"] = ""
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
    for name, value in settings.items():
        monkeypatch.setenv(f"FORKYARD_{name.upper()}", value)
    for name in "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY":
        monkeypatch.setenv(name, AMBIENT_KEY)
    return request.param


def converse():
    texts, used, allowance = [], [], Allowance(10_000)
    offer = Offer("level", "A tank's level.", SCHEMA, lambda asked: used.append(asked) or 4321)
    session = Session(load_config(), allowance, lambda: None)
    session.converse("Be brief.", "How full is it?", [offer], texts.append, lambda: None)
    return texts, used, allowance.spent


def test_it_streams_a_tool_call_and_a_text_with_the_key_in_one_header(provider, stand_in):
    stand_in.will(calls("level", {"tank": "north"}), "It holds 4321 litres.")
    assert converse() == (halves("It holds 4321 litres."), [{"tank": "north"}], 200)
    first, second = stand_in.requests
    path, header = {
        "openai": ("/v1/responses", "authorization"),
        "anthropic": ("/v1/messages", "authorization"),
        "google": (f"/v1beta/models/{NAME}:streamGenerateContent", "x-goog-api-key"),
    }[provider]
    assert first.path.partition("?")[0] == path
    assert first.headers[header].removeprefix("Bearer ") == KEY
    assert (repr(first).count(KEY), AMBIENT_KEY in repr(first)) == (1, False)
    assert all(each in repr(first) for each in (NAME, "Be brief.", "A tank's level.", "2000"))
    assert "4321" in json.dumps(second.body)


def test_it_gives_a_structured_reply(provider, stand_in):
    class Choice(BaseModel):
        tank: str

    stand_in.will(gives(tank="north"))
    session = Session(load_config(), Allowance(10_000), lambda: None)
    assert session.consult("Choose.", [{}], Choice) == [Choice(tank="north")]


def test_another_programs_key_never_goes_to_a_server_that_is_named(provider, stand_in, monkeypatch):
    monkeypatch.delenv("FORKYARD_MODEL_KEY")
    monkeypatch.setenv("FORKYARD_MODEL_URL", f"http://127.0.0.1:{stand_in.server_port}")
    stand_in.will(Reply(status=401))
    with pytest.raises(ModelFailed, match="401"):
        converse()
    assert AMBIENT_KEY not in repr(stand_in.requests)


def test_a_stream_that_is_cut_short_is_no_answer(provider, stand_in):
    stand_in.will(Reply("It holds 43", cut=True))
    with pytest.raises(ModelFailed, match="broke off"):
        converse()


def test_over_its_quota_the_script_takes_over_and_the_key_stays_secret(
    provider, stand_in, toy, talking, caplog
):
    caplog.set_level(logging.INFO)
    stand_in.will(Reply(status=429))
    run = talking(toy.open(), model_provider=provider, model_url=load_config().model_url).ask()
    assert (run["state"], run["mode"]) == ("finished", "scripted")
    assert "over its quota (429)" in run["talk"]["notice"]
    assert KEY not in json.dumps(run) + caplog.text
    assert "Refused: " in caplog.text
    assert "Refused: " not in json.dumps(run)
    # The other two clients are set to retry once. Google's doesn't retry.
    assert len(stand_in.requests) == (1 if provider == "google" else 2)


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_current_openai_model_gets_tools_and_is_told_to_keep_nothing(
    provider, stand_in, monkeypatch
):
    monkeypatch.setenv("FORKYARD_MODEL", "gpt-5.6")
    stand_in.will(calls("level", {"tank": "north"}), "It holds 4321 litres.")
    assert converse()[1] == [{"tank": "north"}]
    assert [each.body["store"] for each in stand_in.requests] == [False, False]


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_key_from_the_providers_own_variable_stays_out_of_the_log(
    provider, stand_in, monkeypatch
):
    monkeypatch.delenv("FORKYARD_MODEL_KEY")
    monkeypatch.setattr(failures, "MAX_CAUSE_CHARACTERS", 10_000)
    stand_in.will(Reply(status=403))
    with pytest.raises(ModelFailed) as raised:
        converse()
    assert "Bearer [secret]" in raised.value.cause
    assert AMBIENT_KEY not in raised.value.cause


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://api.openai.com/v1", "OpenAIResponsesModel"),
        ("https://eu.api.openai.com/v1", "OpenAIResponsesModel"),
        ("https://example.openai.azure.com/openai/v1", "OpenAIResponsesModel"),
        ("https://api.openai.com.example/v1", "OpenAIChatModel"),
        ("http://localhost:11434/v1", "OpenAIChatModel"),
    ],
)
def test_openai_is_told_from_a_compatible_server_by_its_host(url, kind):
    model = model_of(Config(model=NAME, model_url=url, model_key=KEY))
    assert type(getattr(model, "wrapped", model)).__name__ == kind


@pytest.mark.parametrize("name", [each.id for each in Catalog.installed()])
def test_every_tools_schema_can_be_put_in_its_form(provider, stand_in, name):
    scenario = Catalog.installed()[name]
    offers = [
        Offer(f"offer_{n}", each.description, each.arguments.model_json_schema(), dict)
        for n, each in enumerate([*scenario.tools, *scenario.procedures])
    ]
    stand_in.will("Hello.")
    session = Session(load_config(), Allowance(10_000), lambda: None)
    session.converse("", "Hello.", offers, lambda _: None, lambda: None)
    assert json.dumps(stand_in.requests[0].body).count('"offer_') == len(offers)
