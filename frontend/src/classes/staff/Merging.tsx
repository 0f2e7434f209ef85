import { useState } from "react";
import { api } from "../../api/client";
import { formatMoment } from "../../lib/format";
import { ActionDialog, ConfirmButton } from "../../ui/Actions";
import { Choice } from "../../ui/Form";
import { changing, withSeat, type Seat } from "./classes";

const MERGE = "/api/v1/classes/{id}/seats/{seat}/merge";

/** Enough to tell namesakes apart. */
export function labelOf({ name, email, student_id, on_roster, joined_at }: Seat): string {
  const typed = joined_at && `joined ${formatMoment(joined_at)}`;
  const detail = on_roster ? student_id || email || "on the roster" : typed;
  return detail ? `${name} (${detail})` : name;
}

export const mergeSeats = (id: string, seat: Seat, into: Seat) =>
  changing(id, api.POST(MERGE, { ...withSeat(id, seat.id), body: { into: into.id } }));

interface Props {
  id: string;
  seat: Seat;
  seats: Seat[];
  onClose: () => void;
}

export function MergeDialog({ id, seat, seats, onClose }: Props) {
  const likely = seat.matches.map((match) => match.seat);
  const rank = (other: Seat) => (likely.includes(other.id) ? 0 : other.joined_at ? 2 : 1);
  const others = seats.filter((other) => other.id !== seat.id).sort((a, b) => rank(a) - rank(b));
  const [chosen, choose] = useState(likely.length === 1 ? (likely[0] ?? "") : "");
  const into = others.find((other) => other.id === chosen);
  const options = others.map((other): [string, string] => [other.id, labelOf(other)]);
  async function merge() {
    if (!into) throw new Error("Choose the other seat.");
    await mergeSeats(id, seat, into);
  }
  return (
    <ActionDialog
      title={`Merge the seat of ${seat.name}`}
      action="Merge seats"
      act={merge}
      onClose={onClose}
    >
      <Choice
        label="The same person as"
        value={chosen}
        options={[["", "Choose…"], ...options]}
        onChange={choose}
      />
      <p>
        The two become one seat
        {into && `, named ${(seat.on_roster && !into.on_roster ? seat : into).name}`}, with the
        sandboxes of both and the best score at each task. Everyone who is in either seat is then in
        both. You can undo this.
      </p>
    </ActionDialog>
  );
}

export function UndoMerge({ id, seat }: { id: string; seat: Seat }) {
  return (
    <ConfirmButton
      label="Undo merge"
      className="compact"
      title="Split this seat again?"
      action="Split seat"
      act={() => changing(id, api.DELETE(MERGE, withSeat(id, seat.id)))}
    >
      <p>
        {[seat.name, ...seat.merged].join(" and ")} become separate seats. Each gets back the
        sandboxes, scores and devices that it brought.
      </p>
    </ConfirmButton>
  );
}
