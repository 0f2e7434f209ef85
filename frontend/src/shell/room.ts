import type { Answer, Dataset, Decision, Run, Sandbox } from "../api/types";
import type { Live } from "./useLiveRoom";
import type { Viewing } from "./run/useViewing";
import type { ReactNode } from "react";

/** All that a room draws, whether it comes from a sandbox, a shared link or a recording. */
export interface Room extends Viewing {
  dataset: Dataset | undefined;
  title: string;
  /** The data of the scenario's picture tool, at the moment on show. */
  world: unknown;
  /** The answer that `world` is from. It is absent while another moment's stands in for it. */
  picture: Answer | undefined;
  /** Where more can be asked about the moment on show. A link or a recording has none. */
  moment?: { sandbox: string; picture: string; revision: number; events: number; past: boolean };
  /** In place of a moment: what a report draws, which is an alternative or the picture's revision. */
  reported?: { sandbox: string; alternative?: string };
  /** The sandbox has changed since the run ended, so what the run found is history. */
  outdated: boolean;
  run: Run | undefined;
  decisions: Decision[];
  error: Error | null;
  loading: boolean;
  /** The visitor's own sandbox. Without it, the room is read-only. */
  live?: Live;
  /** Starts runs. It is absent wherever nothing may be changed, which includes the past. */
  runner?: Live["runner"];
  /** The sandbox whose exercises are on show, if it has any. `locked` says why none can be checked. */
  graded?: { sandbox: Sandbox; locked?: string };
  /** A class's assignments, which go above the exercises. */
  tasks?: ReactNode;
  /** A class's pause holds back every change. */
  paused?: boolean;
  /** Says where a read-only room came from, or whose class this is. It never leaves the screen. */
  banner?: ReactNode;
}

/** What every room is given. */
export interface RoomProps {
  room: Room;
}

export type Runner = NonNullable<Room["runner"]>;
