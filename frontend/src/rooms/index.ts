import { lazy, type ComponentType } from "react";
import type { Scenario } from "../api/types";
import type { RoomProps } from "../shell/room";

/** The front page's words for the headline run. */
interface Pitch {
  eyebrow: string;
  headline: string;
  story: string;
  action: string;
}

export interface RoomEntry {
  Room: ComponentType<RoomProps>;
  /** The untouched world, for the front page. `world` is the data of the picture tool. */
  Preview: ComponentType<{ world: unknown }>;
  /** Fetches the room's script while its sandbox is being made. */
  preload: () => Promise<unknown>;
  pitch?: Pitch;
}

const loadTransit = () => import("./transit/TransitRoom");
const loadAirline = () => import("./airline/AirlineRoom");
const loadRescue = () => import("./rescue/RescueRoom");
const loadPrecedent = () => import("./precedent/PrecedentRoom");
const loadNetwork = () => import("./network/NetworkRoom");
const loadGeneral = () => import("./general/GeneralRoom");

/** The rooms, by scenario id. Each is fetched only when it is needed. */
const ROOMS: Partial<Record<string, RoomEntry>> = {
  transit: {
    Room: lazy(loadTransit),
    Preview: lazy(() => import("./transit/TransitPreview")),
    preload: loadTransit,
    pitch: {
      eyebrow: "A real network, yours to break and repair",
      headline: "Close the L train.\nThen get everyone to work.",
      story:
        "It is 8 a.m., and the tunnel under the East River has just shut. In your own copy of the " +
        "New York subway, see who is hit, test shuttle plans side by side, and approve the best.",
      action: "Close the L train",
    },
  },
  airline: {
    Room: lazy(loadAirline),
    Preview: lazy(() => import("./airline/AirlinePreview")),
    preload: loadAirline,
    pitch: {
      eyebrow: "A made-up airline, on real airports",
      headline: "Fog in the hub.\nThen save the day.",
      story:
        "Chicago is shut for two hours, and flights will be late until night. Follow the delay " +
        "through aircraft and crews, compare plans that passed four checks, and approve one.",
      action: "Bring in the fog",
    },
  },
  rescue: {
    Room: lazy(loadRescue),
    Preview: lazy(() => import("./rescue/RescuePreview")),
    preload: loadRescue,
    pitch: {
      eyebrow: "A rescue exercise, on real streets",
      headline: "A team goes silent.\nThen it reports.",
      story:
        "A rescue team finds survivors and loses its radio. You give its worksite to another. Hours " +
        "later its tablet syncs: see why the report must not count, and must not be lost.",
      action: "Cut the radio",
    },
  },
  precedent: {
    Room: lazy(loadPrecedent),
    Preview: lazy(() => import("./precedent/PrecedentPreview")),
    preload: loadPrecedent,
    pitch: {
      eyebrow: "A made-up operations desk, with a memory",
      headline: "A flight is late.\nWhat worked last time?",
      story:
        "Passengers will miss their connections. The desk recalls similar cases and proposes " +
        "actions that cite them. Approve, edit or reject: each decision changes what it recalls next.",
      action: "Take the first case",
    },
  },
  network: {
    Room: lazy(loadNetwork),
    Preview: lazy(() => import("./network/NetworkPreview")),
    preload: loadNetwork,
    pitch: {
      eyebrow: "Any graph, such as a backbone of fifty towns",
      headline: "Find the weakest link.\nThen break it.",
      story:
        "Fail the link that matters most, see what it costs, and test repairs on forks. Change the " +
        "graph in Cypher, or teach with a power grid, a supply chain or a road map of your own.",
      action: "Fail the weakest link",
    },
  },
};

const GENERAL: RoomEntry = {
  Room: lazy(loadGeneral),
  Preview: lazy(() => import("./general/WorldView")),
  preload: loadGeneral,
};

/** A scenario's own room, or else the general one. A file may name any, even "constructor". */
export const roomOf = (scenario: string): RoomEntry =>
  (Object.hasOwn(ROOMS, scenario) && ROOMS[scenario]) || GENERAL;

export const pitchOf = ({ id, title, summary, datasets, procedures }: Scenario): Pitch =>
  roomOf(id).pitch ?? {
    eyebrow: datasets[0]?.title ?? id,
    headline: title,
    story: summary,
    action: procedures[0]?.presets[0]?.title ?? "Open a sandbox",
  };
