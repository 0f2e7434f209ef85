import { expect, test } from "vitest";
import { formatMs, formatSpan } from "./format";

test.each([
  [-5, "under a minute"],
  [59, "under a minute"],
  [61, "1 min"],
  [3599, "1 h"],
  [7140, "1 h 59 min"],
  [86_300, "24 h"],
  [30 * 86_400, "30 days"],
])("%d seconds are %s", (seconds, text) => expect(formatSpan(seconds)).toBe(text));

test.each([
  [0.26, "0.3 ms"],
  [9.96, "10 ms"],
  [999.6, "1.00 s"],
  [2345, "2.35 s"],
])("%d ms are %s", (ms, text) => expect(formatMs(ms)).toBe(text));
