/** Chooses which words fit on the map at one zoom: the scene's first, then the busiest stations. */
import { formatNumber } from "../../../lib/format";
import type { Atlas } from "../atlas";
import type { Scene } from "../scene";
import type { Route } from "../types";
import type { Drawing } from "./drawing";
import { between, boxAround, distance, overlaps, shift, type Box, type Point } from "./geometry";
import type { Layout } from "./layout";
import { arcOf, bubbleRadius, middleOf } from "./shapes";

const LINE_HEIGHT = 14;
export const BULLET = 15;
const NUMBERED_BUBBLES = 5;
const LONGEST_NAME = 26;

export type Label = { key: string; box: Box } & (
  | { kind: "name"; text: string; strong: boolean; figure?: string }
  | { kind: "pill"; text: string; tone: string }
  | { kind: "bullets"; routes: Route[] }
);

const textWidth = (text: string) => text.length * 6.2;

/** A complex lists every name that it has. The map has room for the first ones. */
export function shortName(name: string): string {
  const parts = name.split(" / ");
  while (parts.length > 1 && parts.join(" / ").length > LONGEST_NAME) parts.pop();
  return parts.join(" / ");
}

/** Places for a box around a point, best first. */
function around(point: Point, clear: number, width: number, height: number): Box[] {
  const corner = 0.7;
  const sides = [
    [1, 0],
    [-1, 0],
    [corner, -corner],
    [-corner, corner],
    [0, -1],
    [0, 1],
    [corner, corner],
    [-corner, -corner],
  ] as const;
  return sides.map(([dx, dy]) =>
    boxAround(
      {
        x: point.x + dx * clear + (Math.sign(dx) * width) / 2,
        y: point.y + dy * clear + (Math.sign(dy) * height) / 2,
      },
      width,
      height,
    ),
  );
}

export function placeLabels(atlas: Atlas, layout: Layout, drawing: Drawing, scene: Scene): Label[] {
  const { scale } = drawing;
  const labels: Label[] = [];
  const dots = atlas.network.stations.map(({ id }) =>
    boxAround(drawing.at(id), drawing.radius(id) * 2),
  );
  const marked = scene.links
    .filter(({ kind }) => kind === "closed" || kind === "picked" || kind === "cut")
    .map((link) => boxAround(middleOf(drawing, link).point, 12));
  const isFree = (box: Box, gap: number) => !labels.some((label) => overlaps(box, label.box, gap));
  const isClear = (box: Box) =>
    !marked.some((mark) => overlaps(box, mark)) && !dots.some((dot) => overlaps(box, dot));

  function addPill(key: string, text: string, tone: string, places: Point[]) {
    const boxes = places
      .map((point) => boxAround(point, textWidth(text) + 12, 18))
      .filter((box) => isFree(box, 2));
    const box = boxes.find(isClear) ?? boxes[0];
    if (box) labels.push({ kind: "pill", key, box, text, tone });
  }

  function addName(id: string, strong: boolean, riders?: number) {
    const station = atlas.stations.get(id);
    if (!station || labels.some(({ key }) => key === id)) return;
    const text = shortName(station.name);
    const figure = riders === undefined ? undefined : formatNumber(riders);
    const width = textWidth(text) * (strong ? 1.1 : 0.95);
    const clear = Math.max(
      drawing.radius(id) + (strong ? 7 : 3),
      bubbleRadius(riders ?? 0, scale) + 2,
    );
    // Far out, names keep their distance, so that only the main stations have one.
    const gap = strong ? 1 : Math.max(3, 46 - scale * 0.42);
    const boxes = around(drawing.at(id), clear, width, LINE_HEIGHT * (figure ? 2 : 1)).filter(
      (box) => isFree(box, gap),
    );
    const box = boxes.find(isClear) ?? (strong ? boxes[0] : undefined);
    if (box) labels.push({ kind: "name", key: id, box, text, strong, figure });
  }

  for (const { kind, station } of scene.stations) if (kind === "end") addName(station, true);
  scene.buses.forEach((bus, index) => {
    const { top } = arcOf(drawing, bus);
    const places = [16, 32, -16, 48].map((down) => ({ x: top.x, y: top.y + down }));
    if (bus.label) addPill(`bus ${index}`, bus.label, bus.kind, places);
  });
  for (const { from, to } of scene.buses) [from, to].forEach((id) => addName(id, true));
  scene.stations
    .slice(0, NUMBERED_BUBBLES)
    .forEach(({ station, riders }) => addName(station, true, riders));
  for (const { kind, from, to } of scene.links) {
    if (kind === "closed") [from, to].forEach((id) => addName(id, true));
  }
  scene.links.forEach((link, index) => {
    if (!link.label) return;
    const { point, across } = middleOf(drawing, link);
    addPill(`link ${index}`, link.label, link.kind, [
      shift(point, across, 38),
      shift(point, across, -38),
      point,
    ]);
  });

  // Colour is never the only sign of a line: its bullets recur along it.
  const signs: { point: Point; lines: string }[] = [];
  for (const [key, { from, to, routes }] of layout.corridors) {
    const [a, b] = [drawing.at(from), drawing.at(to)];
    const point = between(a, b);
    const box = boxAround(point, BULLET * routes.length, BULLET);
    const lines = routes.join();
    const crowded = signs.some(
      (sign) => distance(sign.point, point) < (sign.lines === lines ? 300 : 80),
    );
    if (
      crowded ||
      !isFree(box, 4) ||
      (scale > 30 && !isClear(box)) ||
      (scale <= 30 && routes.length > 2)
    )
      continue;
    signs.push({ point, lines });
    labels.push({ kind: "bullets", key, box, routes: routes.map((id) => atlas.routes.get(id)!) });
  }

  for (const { id } of atlas.network.stations.toSorted(
    (a, b) => b.routes.length - a.routes.length,
  )) {
    addName(id, false);
  }
  return labels;
}
