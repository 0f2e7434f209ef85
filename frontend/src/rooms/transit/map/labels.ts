/** Chooses which words fit on the map at one zoom: the scene's first, then the busiest stations. */
import { formatNumber } from "../../../lib/format";
import { shortName, type Atlas } from "../atlas";
import type { Scene } from "../scene";
import type { Route } from "../types";
import type { Drawing } from "./drawing";
import {
  between,
  boxAround,
  contains,
  distance,
  overlaps,
  shift,
  type Box,
  type Point,
} from "../../../shell/map/geometry";
import type { Layout } from "./layout";
import { arcOf, bubbleRadius, middleOf, oneWay } from "./shapes";

export const BULLET = 15;
/** A longer sign, such as Yellow-S, is read in a station's tooltip. */
const BULLET_LETTERS = 3;
const LINE_HEIGHT = 14;
const NUMBERED_BUBBLES = 5;
/** Under this many pixels a kilometre, only hubs and the ends of lines are named. */
const FAR = 45;
const HUB_ROUTES = 5;
/** From this many, every closed station is named. */
const CLOSE = 75;

export type Label = { key: string; box: Box } & (
  | { kind: "name"; text: string; strong: boolean; anchor: Point; figure?: string }
  | { kind: "pill"; text: string; tone: string }
  | { kind: "bullets"; routes: Route[] }
);

const textWidth = (text: string) => text.length * 6.2;

const SIDES = [0, 180, -45, 135, 45, -135, -90, 90].map((degrees) => ({
  x: Math.round(Math.cos((degrees * Math.PI) / 180) * 10) / 10,
  y: Math.round(Math.sin((degrees * Math.PI) / 180) * 10) / 10,
}));

/** Places for a box around a point, best first. */
function around(point: Point, clear: number, width: number, height: number): Box[] {
  return SIDES.map((side) => {
    const { x, y } = shift(point, side, clear);
    return boxAround(
      { x: x + (Math.sign(side.x) * width) / 2, y: y + (Math.sign(side.y) * height) / 2 },
      width,
      height,
    );
  });
}

/** Points along what the scene highlights, which words should leave in sight. */
function highlights(drawing: Drawing, scene: Scene): Box[] {
  const shares = [0.15, 0.3, 0.5, 0.7, 0.85];
  const links = scene.links
    .filter(({ kind }) => !["gain", "prefer", "more", "harm"].includes(kind))
    .flatMap(({ from, to }) =>
      shares.map((share) => between(drawing.at(from), drawing.at(to), share)),
    );
  const buses = scene.buses.flatMap((bus) => shares.map(arcOf(drawing, bus).pointAt));
  return [...links, ...buses].map((point) => boxAround(point, 9));
}

export function placeLabels(
  atlas: Atlas,
  layout: Layout,
  drawing: Drawing,
  scene: Scene,
  edges?: Box,
): Label[] {
  const { scale } = drawing;
  const { stations } = atlas.network;
  const labels: Label[] = [];
  const named = new Set<string>();
  const dotOf = new Map(
    stations.map(({ id }) => [id, boxAround(drawing.at(id), drawing.radius(id) * 2)]),
  );
  const dots = [...dotOf.values()];
  const marked = highlights(drawing, scene);
  const obstacles = [...dots, ...marked];

  const isFree = (box: Box, gap: number) => !labels.some((label) => overlaps(box, label.box, gap));
  const hidden = (box: Box) => marked.filter((mark) => overlaps(box, mark)).length;
  // A name too near another station's dot would seem to be that station's.
  const confused = (box: Box, gap: number, own?: string) =>
    dots.filter((dot) => overlaps(box, dot, gap) && dot !== dotOf.get(own ?? "")).length;
  const cut = (box: Box) => Number(edges !== undefined && !contains(edges, box));
  const cost = (box: Box, own?: string) => 20 * cut(box) + 3 * hidden(box) + confused(box, 3, own);
  const cheapest = (boxes: Box[], own?: string) =>
    boxes.map((box) => ({ box, cost: cost(box, own) })).sort((a, b) => a.cost - b.cost)[0]?.box;

  function addPill(key: string, text: string, tone: string, point: Point) {
    const boxes = [9, 20].flatMap((clear) => around(point, clear, textWidth(text) + 12, 18));
    const box = cheapest(boxes.filter((box) => isFree(box, 2)));
    if (box) labels.push({ kind: "pill", key, box, text, tone });
  }

  function addName(id: string, strong: boolean, riders?: number) {
    const station = atlas.stations.get(id);
    if (!station || named.has(id)) return;
    const text = shortName(station.name);
    const figure = riders === undefined ? undefined : formatNumber(riders);
    const anchor = drawing.at(id);
    const clear = Math.max(
      drawing.radius(id) + (strong ? 7 : 3),
      bubbleRadius(riders ?? 0, scale) + 2,
    );
    // Far out, names keep their distance, so that the lines still show.
    const gap = strong ? 1 : Math.min(20, Math.max(3, 36 - scale * 0.3));
    const width = textWidth(text) * (strong ? 1.08 : 0.95);
    const boxes = around(anchor, clear, width, LINE_HEIGHT * (figure ? 2 : 1)).filter((box) =>
      isFree(box, gap),
    );
    const reach = boxAround(anchor, 2 * (clear + width), 2 * (clear + LINE_HEIGHT));
    const near = obstacles.filter((other) => overlaps(other, reach, 3) && other !== dotOf.get(id));
    const box = strong
      ? cheapest(boxes, id)
      : boxes.find((each) => !near.some((other) => overlaps(each, other, 3)));
    if (!box) return;
    named.add(id);
    labels.push({ kind: "name", key: id, box, text, strong, anchor, figure });
  }

  for (const { kind, station } of scene.stations)
    if (kind === "end" || kind === "cutOff") addName(station, true);
  const most = scene.stations[0]?.riders ?? 0;
  for (const { station, riders } of scene.stations.slice(0, NUMBERED_BUBBLES)) {
    if (riders && riders >= most / 10) addName(station, true, riders);
  }
  for (const { from, to } of scene.buses) [from, to].forEach((id) => addName(id, true));
  scene.buses.forEach((bus, index) => {
    if (bus.label) addPill(`bus ${index}`, bus.label, bus.kind, arcOf(drawing, bus).pointAt(0.5));
  });
  // Far out, a closure is named by its two ends, which only one of its links touches.
  const closed = oneWay(scene.links).flatMap(({ kind, from, to, route }) =>
    kind === "closed"
      ? [
          { id: from, route },
          { id: to, route },
        ]
      : [],
  );
  for (const { id, route } of closed) {
    const isEnd = closed.filter((other) => other.id === id && other.route === route).length === 1;
    if (isEnd || scale >= CLOSE) addName(id, true);
  }
  scene.links.forEach((link, index) => {
    if (link.label) addPill(`link ${index}`, link.label, link.kind, middleOf(drawing, link).point);
  });

  // Colour is never the only sign of a line: its bullets recur along it.
  const signs: { point: Point; lines: string }[] = [];
  for (const [key, { from, to, routes }] of layout.corridors) {
    const point = between(drawing.at(from), drawing.at(to));
    if (routes.some((id) => atlas.routes.get(id)!.label.length > BULLET_LETTERS)) continue;
    const box = boxAround(point, BULLET * routes.length, BULLET);
    const lines = routes.join();
    const crowded = signs.some(
      (sign) => distance(sign.point, point) < (sign.lines === lines ? 300 : 70),
    );
    if (crowded || !isFree(box, 4) || hidden(box) || confused(box, 0) > (scale < FAR ? 2 : 0))
      continue;
    signs.push({ point, lines });
    labels.push({ kind: "bullets", key, box, routes: routes.map((id) => atlas.routes.get(id)!) });
  }

  for (const { id, routes } of stations.toSorted((a, b) => b.routes.length - a.routes.length)) {
    if (scale >= FAR || routes.length >= HUB_ROUTES || layout.terminals.has(id)) addName(id, false);
  }
  return labels;
}
