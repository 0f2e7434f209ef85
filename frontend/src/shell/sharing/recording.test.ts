import { expect, test } from "vitest";
import { MAX_RECORDING_MIB, readRecording } from "./recording";

const answer = { shape: "answered", summary: "Fine", data: {}, revision: 1, queries: [] };
const step = { number: 1, tool: "a", title: "A", kind: "read", arguments: {}, state: "finished" };
const run = { id: "r", procedure: "p", arguments: {}, state: "finished", steps: [step] };
const example = {
  scenario: "example",
  dataset: { title: "Example ↔", credit: "", notice: "" },
  picture: answer,
  run,
  decisions: [],
  format: "forkyard-recording",
  version: 1,
  recorded_at: "2026-01-01T08:00:00Z",
};
const text = JSON.stringify(example);
const edited = (change: object) => JSON.stringify({ ...example, ...change });
const read = (content: BlobPart) => readRecording(new File([content], "example.json"));

test("a file reads the same however it was saved", async () => {
  const clean = await read(text);
  expect(clean).toMatchObject(example);
  const utf16 = Uint16Array.from(`\ufeff${text}`, (letter) => letter.charCodeAt(0));
  const indented = JSON.stringify(example, null, 2).replaceAll("\n", "\r\n");
  for (const saved of [`\ufeff${text}`, utf16, indented]) expect(await read(saved)).toEqual(clean);
});

test.each<[string, BlobPart]>([
  ["isn't a Forkyard recording", ""],
  ["isn't a Forkyard recording", "null"],
  ["isn't a Forkyard recording", edited({ format: "other" })],
  ["exported sandbox", new Uint8Array([0x1f, 0x8b, 8, 0])],
  ["newer Forkyard (version 2)", edited({ version: 2, run: "of another shape" })],
  ["cut short", text.slice(0, 60)],
  ["version is missing or wrong", edited({ version: "1" })],
  ["recorded_at is missing or wrong", edited({ recorded_at: "soon" })],
  ["run.state is", edited({ run: { ...run, state: "running" } })],
  ["run.steps is", edited({ run: { ...run, steps: [step, step] } })],
  ["run.steps.0.title is", edited({ run: { ...run, steps: [{ ...step, title: {} }] } })],
  ["32 MiB at most", new Uint8Array(MAX_RECORDING_MIB * 2 ** 20 + 1)],
])("a refusal says: %s", async (reason, content) => {
  await expect(read(content)).rejects.toThrow(reason);
});
