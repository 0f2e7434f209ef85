import type { Dataset, Decision, Run } from "../api/types";
import type { Live } from "./useLiveRoom";
import type { Viewing } from "./run/useViewing";
import type { ReactNode } from "react";

/** All that a room draws, whether it comes from a sandbox, a shared link or a recording. */
export interface Room extends Viewing {
  dataset: Dataset | undefined;
  title: string;
  /** The data of the scenario's picture tool, at the moment on show. */
  world: unknown;
  run: Run | undefined;
  decisions: Decision[];
  error: Error | null;
  loading: boolean;
  /** The visitor's own sandbox. Without it, the room is read-only and asks the server nothing. */
  live?: Live;
  /** Starts runs. It is absent wherever nothing may be changed, which includes the past. */
  runner?: Live["runner"];
  /** Says where a read-only room came from. It never leaves the screen. */
  banner?: ReactNode;
}

/** What every room is given. */
export interface RoomProps {
  room: Room;
}

export type Runner = NonNullable<Room["runner"]>;
