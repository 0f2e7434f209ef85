import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ApiError, hasCode } from "../api/problem";
import { toggled } from "../lib/sets";
import { Confirm } from "../ui/Confirm";
import { Check } from "../ui/Form";

/** As the refusal `seats_held` lists it. */
interface HeldSeat {
  id: string;
  class_name: string;
  name: string;
  movable: boolean;
}

interface Asking {
  isPending: boolean;
  mutate: () => void;
  error: Error | null;
  /** A dialog with a form of its own, so it goes outside the page's. */
  question: ReactNode;
}

/** A request that would take this browser's seats along. If it holds any, the person is asked. */
export function useSeatQuestion(
  send: (bring_seats: string[] | undefined) => Promise<unknown>,
  onSuccess: () => Promise<void>,
): Asking {
  const { isPending, mutate, error, reset } = useMutation({ mutationFn: send, onSuccess });
  const asks = error instanceof ApiError && hasCode(error, "seats_held");
  return {
    isPending,
    mutate: () => mutate(undefined),
    error: asks ? null : error,
    question: asks && (
      <SeatQuestion
        seats={(error.problem as { seats: HeldSeat[] }).seats}
        onAnswer={mutate}
        onClose={reset}
      />
    ),
  };
}

interface QuestionProps {
  seats: HeldSeat[];
  onAnswer: (ids: string[]) => void;
  onClose: () => void;
}

function SeatQuestion({ seats, onAnswer, onClose }: QuestionProps) {
  const [mine, setMine] = useState(() => new Set<string>());
  const noun = (count: number) => (count > 1 ? "seats" : "seat");
  return (
    <Confirm
      title="This browser holds a seat in a class"
      action={
        mine.size ? `Go on with my ${noun(mine.size)}` : `Go on without the ${noun(seats.length)}`
      }
      dismiss="Cancel"
      tone="primary"
      busy={false}
      error={null}
      onConfirm={() => onAnswer([...mine])}
      onClose={onClose}
    >
      {seats.map(({ id, name, class_name, movable }) =>
        movable ? (
          <Check key={id} checked={mine.has(id)} onChange={() => setMine(toggled(mine, id))}>
            I am <strong>{name}</strong>, in {class_name}. Bring this seat along.
          </Check>
        ) : (
          <p key={id}>
            The seat of <strong>{name}</strong>, in {class_name}, can't come along: it belongs to a
            row of the roster or to an account, and nothing here shows that to be you. If it is
            yours, open its personal link or type its code afterwards.
          </p>
        ),
      )}
      <p className="muted small">
        This browser leaves any seat that doesn't come along. The seat keeps its work and scores.
        Its code leads back to it, and the instructor has that.
      </p>
    </Confirm>
  );
}
