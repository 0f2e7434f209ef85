import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { follow, SILENCE_MS } from "./socket";

let sockets: FakeSocket[];

class FakeSocket {
  closed = false;
  onmessage: ((event: { data: string }) => void) | null = null;
  onclose: (() => void) | null = null;

  constructor(readonly url: string) {
    sockets.push(this);
  }
  close() {
    this.closed = true;
  }
  receive(type: string) {
    this.onmessage?.({ data: JSON.stringify({ type }) });
  }
}

function listen() {
  let received = 0;
  const onDrop = vi.fn();
  const stop = follow<{ type: string }>({
    isLast: ({ type }) => type === "run.ended",
    url: () => `after=${received}`,
    onMessage: () => received++,
    onOpen: vi.fn(),
    onDrop,
  });
  return { stop, onDrop };
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a dropped socket comes back where it left off", () => {
  const { onDrop } = listen();
  sockets[0]!.receive("step.ended");
  sockets[0]!.onclose!();
  vi.advanceTimersByTime(1000);
  expect(onDrop).toHaveBeenCalledOnce();
  expect(sockets.map(({ url }) => url)).toEqual(["after=0", "after=1"]);
});

test("pings keep a socket, and silence replaces it", () => {
  listen();
  for (let ping = 0; ping < 6; ping++) {
    vi.advanceTimersByTime(20_000);
    sockets[0]!.receive("ping");
  }
  expect(sockets).toHaveLength(1);
  vi.advanceTimersByTime(SILENCE_MS + 1000);
  expect(sockets.map(({ closed }) => closed)).toEqual([true, false]);
});

test("nothing is left running once the run has ended", () => {
  listen();
  sockets[0]!.receive("run.ended");
  expect(sockets[0]!.closed).toBe(true);
  expect(vi.getTimerCount()).toBe(0);
});

test("leaving the room calls off a reconnection", () => {
  const { stop } = listen();
  sockets[0]!.onclose!();
  stop();
  vi.runAllTimers();
  expect(sockets).toHaveLength(1);
});
