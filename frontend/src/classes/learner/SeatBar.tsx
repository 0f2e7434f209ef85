import "../classes.css";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Sandbox, Schemas } from "../../api/types";
import { formatTime } from "../../lib/format";
import { Icon } from "../../ui/Icon";
import { ErrorNotice } from "../../ui/States";
import { SeatDialog } from "./SeatDialog";
import { learnerQuery, useSit, type Seat } from "./seats";
import { TeamLine } from "./TeamLine";

interface Props {
  seat: Seat;
  sandbox: Sandbox;
  reconnecting: boolean;
}

/** Whose class this is, and what its staff have done or are doing. */
export function SeatBar({ seat, sandbox, reconnecting }: Props) {
  const [showing, setShowing] = useState(false);
  const name = useQuery(learnerQuery(seat.id)).data?.name;
  const sit = useSit(seat.id);
  const { worlds, notice } = seat;
  const here = worlds.findIndex(
    ({ scenario, dataset }) => scenario === sandbox.scenario && dataset === sandbox.dataset,
  );
  // A latecomer has the starting point and the surprises, but was never reset.
  const concerns =
    notice &&
    (notice.world ?? here) === here &&
    (["start", "surprise"].includes(notice.kind) ||
      Date.parse(notice.at) >= Date.parse(sandbox.created_at));

  return (
    <section className="source-banner seat-bar" aria-label="Your class">
      <div className="banner seat-line">
        <Icon name="people" />
        <p>
          <strong>{seat.class_name}</strong> {name}
        </p>
        {reconnecting && (
          <span className="tag warn" role="status">
            <Icon name="spinner" />
            Reconnecting
          </span>
        )}
        {worlds.length > 1 && (
          <select
            className="input"
            aria-label="Network"
            value={here}
            onChange={({ target }) => sit.mutate(Number(target.value))}
          >
            {worlds.map(({ title }, world) => (
              <option key={world} value={world}>
                {title}
              </option>
            ))}
          </select>
        )}
        <button className="button compact" onClick={() => setShowing(true)}>
          <Icon name="link" />
          My seat
        </button>
        <ErrorNotice error={sit.error} />
      </div>
      {seat.team && <TeamLine seat={seat} sandbox={sandbox} world={here} />}
      <div className="seat-news" role="status">
        {seat.paused && (
          <div className="banner">
            <Icon name="pause" />
            <p>
              <strong>The class is paused.</strong> You can look around, but not change anything.
            </p>
          </div>
        )}
        {seat.watched && (
          <div className="banner shared">
            <Icon name="eye" />
            <p>
              <strong>Staff are looking at your sandbox.</strong> They can't change it from there.
            </p>
          </div>
        )}
        {concerns && <OrderNews key={notice.number} seatId={seat.id} notice={notice} />}
      </div>
      {showing && <SeatDialog seat={seat} onClose={() => setShowing(false)} />}
    </section>
  );
}

const NEWS = {
  reset: { icon: "reset", title: "Your instructor reset your sandbox." },
  undo: { icon: "reset", title: "Your instructor undid a reset." },
  start: { icon: "flag", title: "Your instructor set a starting point." },
  surprise: { icon: "bolt", title: "A surprise from your instructor." },
} as const;

function OrderNews({ seatId, notice }: { seatId: string; notice: Schemas["Notice"] }) {
  const [read, markRead] = useReadMark(`read-order:${seatId}`, String(notice.number));
  if (read) return null;
  const { icon, title } = NEWS[notice.kind];
  return (
    <div className="banner">
      <Icon name={icon} />
      <p>
        <strong>{title}</strong> {notice.message && <q>{notice.message}</q>} {notice.summary}{" "}
        {notice.kind === "reset" && "Your scores stay."}{" "}
        {notice.kind === "undo" &&
          "Any work of yours that this replaced is kept for a while, on the timeline."}{" "}
        <span className="muted">{formatTime(notice.at)}</span>
      </p>
      <button className="button compact" onClick={markRead}>
        Got it
      </button>
    </div>
  );
}

/** With storage blocked, the mark lasts as long as the page. */
function useReadMark(key: string, value: string): [boolean, () => void] {
  const [read, setRead] = useState(() => {
    try {
      return localStorage.getItem(key) === value;
    } catch {
      return false;
    }
  });
  function mark() {
    setRead(true);
    try {
      localStorage.setItem(key, value);
    } catch {
      return;
    }
  }
  return [read, mark];
}
