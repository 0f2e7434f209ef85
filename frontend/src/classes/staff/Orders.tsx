/** Resets, their undos, and the list of all that the class has been told. */
import { useQuery } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { allPages } from "../../api/pages";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { useSecondsUntil } from "../../lib/clock";
import { formatSpan, formatTime, plural } from "../../lib/format";
import { ConfirmButton } from "../../ui/Actions";
import { Moment, Panel } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { changing, type BoardSeat, type Class } from "./classes";

type Order = Schemas["OrderRecord"];

const NAMES_SHOWN = 5;

const useOrders = (id: string): Order[] =>
  useQuery({
    queryKey: ["class", id, "orders"],
    queryFn: () =>
      allPages((offset) =>
        body(
          api.GET("/api/v1/classes/{id}/orders", { params: { path: { id }, query: { offset } } }),
        ),
      ),
  }).data ?? [];

function describe({ kind, seats }: Order): string {
  const who = seats ? plural(seats.length, "learner") : "everyone";
  return {
    reset: `Reset ${who}`,
    undo: `Undid a reset for ${who}`,
    start: "Set a starting point",
    surprise: "Sent a surprise",
  }[kind];
}

interface ResetProps {
  classroom: Class;
  /** With none, it is everyone. */
  seats: BoardSeat[];
  onDone: () => void;
}

export function ResetSeats({ classroom: { id, undo_seconds }, seats, onDone }: ResetProps) {
  const some = seats.length > 0;
  const who = some ? plural(seats.length, "learner") : "everyone";
  async function reset() {
    const request = { ...withId(id), body: some ? { seats: seats.map((seat) => seat.id) } : {} };
    await changing(id, api.POST("/api/v1/classes/{id}/reset", request));
    onDone();
  }
  return (
    <ConfirmButton
      label={some ? `Reset ${seats.length} chosen` : "Reset all"}
      icon="reset"
      title={`Reset ${who}?`}
      action={`Reset ${who}`}
      act={reset}
    >
      {some && seats.length <= NAMES_SHOWN && <p>{seats.map(({ name }) => name).join(", ")}</p>}
      <p>
        Their sandboxes go back to the starting point, and runs in flight are cancelled. Scores
        stay. You can undo this for {formatSpan(undo_seconds)}.
      </p>
    </ConfirmButton>
  );
}

const undo = (id: string, { number: order }: Order) =>
  changing(id, api.POST("/api/v1/classes/{id}/undo-reset", { ...withId(id), body: { order } }));

function UndoButton({ label, id, order }: { label: string; id: string; order: Order }) {
  return (
    <ConfirmButton
      label={label}
      className="compact"
      title={order.kind === "start" ? "Undo this starting point?" : "Undo this reset?"}
      action="Undo it"
      act={() => undo(id, order)}
    >
      <p>
        Their sandboxes go back to how they were at {formatTime(order.at)}, with any surprises
        since. A later reset still stands.
      </p>
      <p>
        <strong>What they have done since then is replaced.</strong> Each of them can still bring it
        back from their timeline for a while. Scores stay.
      </p>
    </ConfirmButton>
  );
}

export function UndoBanner({ id }: { id: string }) {
  const [latest] = useOrders(id);
  return latest?.undo_until && <Undoable id={id} order={latest} until={latest.undo_until} />;
}

function Undoable({ id, order, until }: { id: string; order: Order; until: string }) {
  const left = useSecondsUntil(until);
  if (left <= 0) return null;
  return (
    <Notice icon="reset">
      <div className="row undoable">
        <p>
          <strong>
            {describe(order)} at {formatTime(order.at)}.
          </strong>{" "}
          Their earlier work is kept until {formatTime(until)}.
        </p>
        <UndoButton label="Undo" id={id} order={order} />
      </div>
    </Notice>
  );
}

export function Orders({ id }: { id: string }) {
  const orders = useOrders(id);
  if (!orders.length) return null;
  return (
    <Panel title="So far in this class">
      <ul className="entries">
        {orders.map((order, index) => (
          <li key={order.number}>
            <p>
              <strong>{describe(order)}.</strong> {order.summary}{" "}
              {order.message && <q>{order.message}</q>}
              <small className="muted">
                <Moment at={order.at} />
              </small>
            </p>
            {order.undone && <span className="tag">Undone</span>}
            {index > 0 && order.undo_until && (
              <UndoButton label="Undo this" id={id} order={order} />
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
