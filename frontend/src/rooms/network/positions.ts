import type { Point } from "../../shell/map/geometry";
import type { Picture } from "./types";

const GOLDEN_ANGLE = 2.4;
const ROUNDS = 8;

/** Where each node is drawn, with y upward. One with no position goes near its neighbours. */
export function positionsOf({ nodes, edges, positions }: Picture): Map<number, Point> {
  const placed = new Map<number, Point>();
  for (const {
    key,
    properties: { x, y },
  } of nodes)
    if (typeof x === "number" && typeof y === "number") placed.set(key, { x, y });
  const own = [...placed.values()];
  const mean = (points: Point[], axis: keyof Point) =>
    points.reduce((sum, point) => sum + point[axis], 0) / (points.length || 1);
  const centre = { x: mean(own, "x"), y: mean(own, "y") };
  const span = own.reduce(
    (most, { x, y }) => Math.max(most, Math.hypot(x - centre.x, y - centre.y)),
    0,
  );
  const step = (span || 1) / Math.sqrt(own.length || 1);
  const crowd = new Map<string, number>();
  function near(key: number, at: Point, least: number) {
    const count = crowd.get(`${at.x} ${at.y}`) ?? 0;
    crowd.set(`${at.x} ${at.y}`, count + 1);
    const [radius, angle] = [least + step * Math.sqrt(count) * 0.5, (count + 1) * GOLDEN_ANGLE];
    placed.set(key, { x: at.x + radius * Math.cos(angle), y: at.y + radius * Math.sin(angle) });
  }

  for (let round = 0; round < ROUNDS && placed.size < nodes.length; round++) {
    const around = new Map<number, Point[]>();
    for (const { start, end } of edges)
      for (const [here, there] of [
        [start, end],
        [end, start],
      ] as const)
        if (!placed.has(here) && placed.has(there))
          (around.get(here) ?? around.set(here, []).get(here)!).push(placed.get(there)!);
    for (const [key, points] of around)
      near(key, { x: mean(points, "x"), y: mean(points, "y") }, step * 0.7);
  }
  const aside = { x: centre.x + span + step, y: centre.y };
  for (const { key } of nodes) if (!placed.has(key)) near(key, aside, 0);

  // A degree of longitude is shorter away from the equator.
  const squeeze = positions === "geographic" ? Math.abs(Math.cos((centre.y * Math.PI) / 180)) : 1;
  return new Map([...placed].map(([key, { x, y }]) => [key, { x: x * squeeze, y }]));
}
