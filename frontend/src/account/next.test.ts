import { expect, test } from "vitest";
import { nextIn, sameSitePath, withNext } from "./next";

test("a path of this site comes back whole", () => {
  const next = "/classes/a1?tab=board&q=a+b#code";
  expect(nextIn(withNext("/sign-in", next).replace("/sign-in", ""))).toBe(next);
});

test.each([
  null,
  "",
  "classes",
  "https://elsewhere.invalid/",
  "//elsewhere.invalid",
  "/\\elsewhere.invalid",
  "/\t/elsewhere.invalid",
  "/.//elsewhere.invalid",
  "//",
  "javascript:void 0",
])("%j is not a path of this site", (path) => {
  expect(sameSitePath(path)).toBeNull();
});
