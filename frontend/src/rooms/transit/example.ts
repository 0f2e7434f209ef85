/** An invented network for tests: a local and an express north to south, and a line across. */
import { buildAtlas } from "./atlas";
import type { Network } from "./types";

const STATIONS: [string, string, number, number][] = [
  ["n", "North Av", 0.02, 0],
  ["m", "Market St / 8 Av", 0.01, 0.0005],
  ["s", "South Ferry", 0, 0],
  ["e", "Église", 0.01, 0.02],
  ["f", "8 Av", 0.05, 0.05],
  ["g", "Garden", 0.06, 0.05],
];
const ROUTES: [string, string, string[]][] = [
  ["1", "#009952", ["n", "m", "s"]],
  ["2", "#009952", ["n", "s"]],
  ["X", "#F6BC26", ["m", "e"]],
  ["Y", "#0062CF", ["f", "g"]],
];

export const example: Network = {
  title: "Example",
  credit: "",
  period: "",
  demand: "modelled",
  riders: 0,
  stations: STATIONS.map(([id, name, lat, lon]) => {
    const routes = ROUTES.filter(([, , stops]) => stops.includes(id)).map(([route]) => route);
    return { id, name, lat, lon, routes };
  }),
  routes: ROUTES.map(([id, color, stops]) => ({
    id,
    label: id,
    name: id,
    color,
    text_color: "#000000",
    patterns: [stops],
  })),
  segments: ROUTES.flatMap(([route, , stops]) =>
    stops.slice(1).flatMap((to, index) => [
      { route, from: stops[index]!, to },
      { route, from: to, to: stops[index]! },
    ]),
  ).map((segment, id) => ({
    ...segment,
    id,
    trains: 10,
    capacity: 100,
    load: 50,
    closed: false,
    service: 100,
  })),
  walks: [],
  closures: [],
  shuttles: [],
  steering: null,
  presets: [],
  extra_trains: [],
  new_links: [],
  vehicles: 0,
  cost: 0,
  assumed: null,
  hour_share: null,
  max_bridge_meters: 2000,
};

export const atlas = buildAtlas(example);
