import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { useSearch } from "wouter";
import { isGone } from "../../api/problem";
import { queryClient, refreshSandbox } from "../../api/queries";
import type { Sandbox, Scenario } from "../../api/types";
import type { RoomEntry } from "../../rooms";
import type { Room } from "../../shell/room";
import { useLiveRoom } from "../../shell/useLiveRoom";
import { MyAssignments } from "../assignments/MyAssignments";
import { useFeed } from "../useFeed";
import { SeatBar } from "./SeatBar";
import { OutOfSeat } from "./SeatGone";
import { learnerQuery, seatQuery, type Seat } from "./seats";

type News = { type: "seat"; seat: Omit<Seat, "code" | "worlds" | "score" | "points"> };

interface Props {
  seatId: string;
  entry: RoomEntry;
  sandbox: Sandbox;
  scenario: Scenario;
}

/** A learner's room, which follows their class. While it is open, the board shows them as here. */
export default function SeatedRoom({ seatId, entry, sandbox, scenario }: Props) {
  const room = useLiveRoom(sandbox, scenario);
  const inAssignment = new URLSearchParams(useSearch()).has("assignment");
  const { queryKey } = seatQuery(seatId);
  const { data: seat, error } = useQuery(seatQuery(seatId));
  const out = isGone(error);

  const dropped = useFeed(
    seat && !out ? `seats/${seatId}` : undefined,
    queryKey,
    (news: News, known) => known && { ...known, ...news.seat },
  );

  const order = seat && (seat.notice?.number ?? 0);
  const followed = useRef<number>(undefined);
  const followOrder = useEffectEvent(() => {
    if (followed.current !== undefined && followed.current !== order) room.live?.onReplaced();
    followed.current = order;
    // The first that is heard of may also have come after the sandbox was read.
    if (order) void refreshSandbox(sandbox.id);
  });
  useEffect(() => followOrder(), [order]);

  // Merging or splitting seats changes the name and the score, and can move the sandbox to another.
  const identity = out ? "out" : seat && `${seat.id}:${seat.merged}:${seat.team}`;
  const known = useRef<string>(undefined);
  const followMerge = useEffectEvent(() => {
    if (known.current !== undefined && known.current !== identity) {
      void refreshSandbox(sandbox.id);
      for (const stale of out ? [] : [queryKey, learnerQuery(seatId).queryKey])
        void queryClient.invalidateQueries({ queryKey: stale });
    }
    known.current = identity;
  });
  useEffect(() => followMerge(), [identity]);

  // Staff may have turned the exercises, or their variants, on or off.
  const news = seat?.news;
  useEffect(() => {
    if (news)
      void queryClient.invalidateQueries({ queryKey: ["sandbox", sandbox.id, "exercises"] });
  }, [news, sandbox.id]);

  if (out) return <OutOfSeat />;
  const banner = seat && <SeatBar seat={seat} sandbox={sandbox} reconnecting={dropped} />;
  const shown = seat?.paused ? held(room) : room;
  const tasks = seat && <MyAssignments seat={seat} sandbox={sandbox} room={shown} />;
  return (
    <entry.Room room={{ ...shown, banner, tasks, ...(inAssignment && { graded: undefined }) }} />
  );
}

const held = (room: Room): Room => ({
  ...room,
  paused: true,
  runner: undefined,
  graded: room.graded && { ...room.graded, locked: "Checks wait until the class goes on." },
});
