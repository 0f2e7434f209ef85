import type { ReactNode } from "react";
import type { Run, RunView } from "../api/types";
import type { Room } from "./room";
import { useViewing } from "./run/useViewing";

/** A picture, and the run that led to it if there is one. It may be replaced while on show. */
export type View = Pick<RunView, "scenario" | "dataset" | "picture" | "decisions"> & { run?: Run };

/** A room that changes nothing and asks the server nothing. */
export function useReadOnlyRoom(view: View, banner: ReactNode, play: boolean): Room {
  const { dataset, picture, run, decisions } = view;
  return {
    ...useViewing(run, { play }),
    dataset,
    title: dataset.title,
    world: picture.data,
    picture,
    outdated: decisions.some(({ state }) => state === "approved"),
    run,
    decisions,
    error: null,
    loading: false,
    banner,
  };
}
