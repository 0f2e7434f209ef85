import { expect, test } from "vitest";
import { allPages } from "./pages";

const list = Array.from({ length: 120 }, (_, index) => index);
const fetchPage = (offset: number) =>
  Promise.resolve({
    results: list.slice(offset, offset + 50),
    next: offset + 50 < list.length ? "more" : null,
  });

test("a list is read to its end, or until there is enough", async () => {
  expect(await allPages(fetchPage)).toEqual(list);
  expect(await allPages(fetchPage, (found) => found.includes(60))).toEqual(list.slice(0, 100));
});
