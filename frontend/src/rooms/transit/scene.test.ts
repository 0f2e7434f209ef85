import { expect, test } from "vitest";
import { buildAtlas } from "./atlas";
import { atlas, example } from "./example";
import { buildScene } from "./scene";
import type { TransitStep } from "./types";

const leg = { from: "m", to: "e", buses: 12, meters: 2000, seconds: 600 };
const steering = { alert_stations: [], avoid: [], prefer: [] };
const steps = [
  {
    number: 1,
    tool: "close_stretch",
    data: { closure: { segments: [6, 7] }, closed_segments: [6, 7] },
  },
  {
    number: 2,
    tool: "who_is_hit",
    data: {
      displaced_riders: 100,
      boarding: [
        { station: "n", riders: 90 },
        { station: "s", riders: 10 },
      ],
    },
  },
  {
    number: 3,
    tool: "try_plan",
    data: { legs: [leg], steering, overloaded: [], cut_off_stations: [] },
  },
] as unknown as TransitStep[];

test("an untouched network has no marks and no frame", () => {
  expect(buildScene(atlas, [], {})).toEqual({ links: [], stations: [], buses: [], frame: [] });
});

test("a closure is drawn and framed before the network is read again", () => {
  const scene = buildScene(atlas, steps.slice(0, 1), { running: true });
  expect(scene.links.map(({ kind, route }) => [kind, route])).toEqual([
    ["closed", "X"],
    ["closed", "X"],
  ]);
  expect(scene.frame).toEqual(["m", "e"]);
});

test("a selected step lights its own part, in place of the plan", () => {
  const scene = buildScene(atlas, steps, { step: 2, planStep: 3 });
  expect(scene.stations.map(({ station }) => station)).toEqual(["n", "s"]);
  expect(scene.buses).toEqual([]);
  expect(scene.frame).toEqual(["m", "e", "n"]);
});

test("a plan's shuttle is proposed until the network runs it", () => {
  const kinds = (shown = atlas) =>
    buildScene(shown, steps, { planStep: 3 }).buses.map(({ kind }) => kind);
  expect(kinds()).toEqual(["proposed"]);
  expect(kinds(buildAtlas({ ...example, shuttles: [leg] }))).toEqual(["running"]);
});

test("a step from before an approval is drawn without the approved shuttle", () => {
  const after = buildAtlas({ ...example, shuttles: [leg] });
  expect(buildScene(after, steps, { step: 2, approvedStep: 3 }).buses).toEqual([]);
  expect(buildScene(after, steps, { planStep: 3, approvedStep: 3 }).buses).toHaveLength(1);
  expect(buildScene(after, steps, { step: 2 }).buses).toHaveLength(1);
});
