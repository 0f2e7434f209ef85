import type { Message } from "./progress";

/** The server pings every 20 s, so this much silence means a dead connection. */
export const SILENCE_MS = 45_000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 8000;

interface Listener {
  /** Asked at each connection, so that it can name the step to resume after. */
  url: () => string;
  onMessage: (message: Message) => void;
  onOpen: () => void;
  onDrop: () => void;
}

/** Keeps a socket open until the run ends, or until the returned function is called. */
export function followRun({ url, onMessage, onOpen, onDrop }: Listener): () => void {
  let socket: WebSocket;
  let timer: ReturnType<typeof setTimeout>;
  let failures = 0;

  function stop() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function drop() {
    stop();
    const pause = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    // The jitter keeps a whole class from coming back at the same instant.
    timer = setTimeout(connect, pause * (0.75 + Math.random() / 2));
    onDrop();
  }

  function expectMessage() {
    clearTimeout(timer);
    timer = setTimeout(drop, SILENCE_MS);
  }

  function connect() {
    socket = new WebSocket(url());
    socket.onopen = onOpen;
    socket.onclose = drop;
    socket.onmessage = (event: MessageEvent<string>) => {
      const message = JSON.parse(event.data) as Message;
      failures = 0;
      if (message.type === "run.ended") stop();
      else expectMessage();
      onMessage(message);
    };
    expectMessage();
  }

  connect();
  return stop;
}
