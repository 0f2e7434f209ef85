import { expect, test } from "vitest";
import type { Tool } from "../../api/types";
import { eventAt, pageOf, questionsOf, wasTakenBack } from "./moment";

test("a revision is found on the present log, and nowhere else", () => {
  const found = [undefined, 6, 7, 9, 10, 11].map((at) => eventAt({ revision: 10, events: 3 }, at));
  expect(found).toEqual([undefined, undefined, 0, 2, 3, undefined]);
});

test("an event is read from its own page, however long the log", () => {
  const log = { revision: 9950, events: 9950 };
  expect([1, 200, 201, 9950].map((event) => pageOf(log, event))).toEqual([
    { offset: 0, limit: 200 },
    { offset: 0, limit: 200 },
    { offset: 200, limit: 200 },
    { offset: 9800, limit: 150 },
  ]);
});

test("an approval stands for as long as its own event is in the log", () => {
  const receipt = { revision: 2, event: 2, decided_at: "2026-01-01T10:00:00Z" };
  const logged = (at: string) => [{ number: 2, at }];
  expect({
    justApproved: wasTakenBack({ revision: 1, events: 1 }, receipt),
    rewound: wasTakenBack({ revision: 4, events: 1 }, receipt),
    overwritten: wasTakenBack({ revision: 5, events: 2 }, receipt, logged("2026-01-01T10:05:00Z")),
    restored: wasTakenBack({ revision: 7, events: 2 }, receipt, logged(receipt.decided_at)),
  }).toEqual({ justApproved: false, rewound: true, overwritten: true, restored: false });
});

test("one click never writes, and never lacks an argument", () => {
  const tool = (name: string, kind: Tool["kind"], required?: string[]) =>
    ({ name, kind, input_schema: { required } }) as unknown as Tool;
  const tools = [
    tool("map", "read"),
    tool("count", "read"),
    tool("list", "read", []),
    tool("route", "read", ["from"]),
    tool("wipe", "write"),
  ];
  expect(questionsOf(tools, "map").map(({ name }) => name)).toEqual(["count", "list"]);
});
