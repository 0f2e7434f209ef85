import { expect, test } from "vitest";
import { ApiError, explain, isOutage } from "./problem";

test("a refusal says why, and how long to wait", () => {
  const error = new ApiError(503, { code: "full_house", detail: "No room." }, 120);
  expect(explain(error)).toEqual({
    title: "The yard is full",
    detail: "No room. Try again in 2 min.",
  });
});

test("a proxy's error page is an outage, and its HTML isn't shown", () => {
  const error = new ApiError(502, "<html>Bad gateway</html>");
  expect(isOutage(error)).toBe(true);
  expect(explain(error).detail).toBe("The server answered with status 502.");
});

test("a run in another sandbox is linked to", () => {
  const error = new ApiError(409, { code: "run_active", detail: "Busy.", sandbox_id: "s1" });
  expect(explain(error).link?.href).toBe("/sandboxes/s1");
});
