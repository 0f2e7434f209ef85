/** Seats whose names were typed, and what staff can do about each. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { plural } from "../../lib/format";
import { ActionButton, ActionDialog, Opener } from "../../ui/Actions";
import { Moment, Panel } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, seatsQuery, withSeat, type Seat } from "./classes";
import { labelOf, MergeDialog, mergeSeats } from "./Merging";

type Match = Schemas["SeatMatch"];

const LIKENESSES: Record<Match["by"], string> = {
  student_id: "the same student id",
  email: "the same address",
  name: "the same name",
  short_name: "a short form of the name",
  part_of_name: "part of the name",
};

export function UnconfirmedBanner({ id }: { id: string }) {
  const waiting = useQuery(seatsQuery(id)).data?.filter((seat) => seat.unconfirmed).length;
  if (!waiting) return null;
  return (
    <Notice tone="warn">
      <p>
        {plural(waiting, "typed name needs", "typed names need")} a look before you use the grades.{" "}
        <Link href={`/classes/${id}/seats`}>Confirm who is who</Link>
      </p>
    </Notice>
  );
}

export function Unconfirmed({ id, seats }: { id: string; seats: Seat[] }) {
  const byId = new Map(seats.map((seat) => [seat.id, seat]));
  const waiting = seats.filter((seat) => seat.unconfirmed);
  if (!waiting.length) return null;
  const sure = waiting.flatMap((seat) => {
    const row = byId.get(seat.matches.find((match) => match.sure)?.seat ?? "");
    return row ? [{ seat, row }] : [];
  });
  return (
    <Panel title="Who is who">
      <div className="row unconfirmed-head">
        <p className="muted">
          These learners typed a name, which anyone can do. They can work already. Their scores
          reach the roster when you confirm them, or when they use their personal link.
        </p>
        {sure.length > 0 && (
          <Opener
            label={`Confirm ${plural(sure.length, "clear match", "clear matches")}`}
            className="primary"
          >
            {(close) => <ConfirmAll id={id} offered={sure} onClose={close} />}
          </Opener>
        )}
      </div>
      <ul className="entries unconfirmed" aria-label="Typed names">
        {waiting.map((seat) => (
          <Entry key={seat.id} id={id} seat={seat} byId={byId} />
        ))}
      </ul>
    </Panel>
  );
}

function Entry({ id, seat, byId }: { id: string; seat: Seat; byId: Map<string, Seat> }) {
  const matches = seat.matches.flatMap(({ seat: other, by }) => {
    const found = byId.get(other);
    return found ? [{ other: found, by }] : [];
  });
  const only = matches.length === 1 ? matches[0]?.other : undefined;
  const free = only && !only.joined_at ? only : undefined;
  const keepApart = () =>
    changing(id, api.POST("/api/v1/classes/{id}/seats/{seat}/keep-apart", withSeat(id, seat.id)));
  return (
    <li>
      <p>
        <strong>{seat.name}</strong>
        <small className="muted">Joined {seat.joined_at && <Moment at={seat.joined_at} />}</small>
      </p>
      <p className="likely">
        {matches.map(({ other, by }) => (
          <span key={other.id}>
            {labelOf(other)}
            <small className="muted">
              Typed {LIKENESSES[by]}.{" "}
              {other.joined_at && "That seat is in use: a second device, or someone else."}
            </small>
          </span>
        ))}
        {!matches.length && <span className="muted">Nobody on the roster has a name like it.</span>}
      </p>
      <div className="row">
        {free && (
          <ActionButton className="compact" act={() => mergeSeats(id, seat, free)}>
            Confirm
          </ActionButton>
        )}
        <Opener label={free ? "Someone else" : "Merge"} className="compact">
          {(close) => (
            <MergeDialog id={id} seat={seat} seats={[...byId.values()]} onClose={close} />
          )}
        </Opener>
        <ActionButton className="compact" act={keepApart}>
          Keep apart
        </ActionButton>
      </div>
    </li>
  );
}

interface ConfirmAllProps {
  id: string;
  offered: { seat: Seat; row: Seat }[];
  onClose: () => void;
}

function ConfirmAll({ id, offered, onClose }: ConfirmAllProps) {
  // Whoever joins while this is open has not been looked at.
  const [pairs] = useState(offered);
  const request = { ...withId(id), body: { seats: pairs.map(({ seat }) => seat.id) } };
  const act = () => changing(id, api.POST("/api/v1/classes/{id}/confirmations", request));
  return (
    <ActionDialog title="Confirm these learners?" action="Confirm all" act={act} onClose={onClose}>
      <p>Each is the only one to have typed that name, and then sees the roster's name for them.</p>
      <Table label="Clear matches" className="short" columns={["Typed", "On the roster"]}>
        {pairs.map(({ seat, row }) => (
          <tr key={seat.id}>
            <th scope="row">{seat.name}</th>
            <td>{row.name}</td>
          </tr>
        ))}
      </Table>
    </ActionDialog>
  );
}
