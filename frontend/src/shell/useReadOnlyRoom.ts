import type { ReactNode } from "react";
import type { RunView } from "../api/types";
import type { Room } from "./room";
import { useViewing } from "./run/useViewing";

/** The room of one run that has ended, from a link or a file. */
export function useReadOnlyRoom(view: RunView, banner: ReactNode, play: boolean): Room {
  const { dataset, picture, run, decisions } = view;
  return {
    ...useViewing(run, { play }),
    dataset,
    title: dataset.title,
    world: picture.data,
    run,
    decisions,
    error: null,
    loading: false,
    banner,
  };
}
