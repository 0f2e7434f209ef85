/** The server pings every 20 s, so this much silence means a dead connection. */
export const SILENCE_MS = 45_000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 8000;

export const socketUrl = (path: string): string =>
  `${location.origin.replace(/^http/, "ws")}/ws/${path}`;

interface Listener<Message> {
  /** Asked at each connection, so that it can name the step to resume after. */
  url: () => string;
  onMessage: (message: Message) => void;
  /** Whether the stream ends with this message. */
  isLast?: (message: Message) => boolean;
  onOpen: () => void;
  onDrop: () => void;
}

/** Keeps a socket open until its last message, or until the returned function is called. */
export function follow<Message>(listener: Listener<Message>): () => void {
  const { url, onMessage, isLast, onOpen, onDrop } = listener;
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
      if (isLast?.(message)) stop();
      else expectMessage();
      onMessage(message);
    };
    expectMessage();
  }

  connect();
  return stop;
}
