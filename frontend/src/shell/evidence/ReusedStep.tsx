import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerQuery } from "../../api/queries";
import type { Answer, Step } from "../../api/types";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Loading } from "../../ui/States";
import { REUSED } from "../run/kinds";
import { Statements } from "./Statements";

export const isReused = (step: Step): boolean => step.answer?.queries[0]?.statement === REUSED;

interface Props {
  step: Step;
  answer: Answer;
  /** Absent where nothing can be asked, as in a shared link. */
  sandbox?: string;
}

/** In place of the Cypher, for a step that was computed once for the class. */
export function ReusedStep({ step, answer, sandbox }: Props) {
  const [asked, setAsked] = useState(false);
  const own = useQuery({
    ...answerQuery(sandbox ?? "", step.tool, answer.revision, true, step.arguments),
    enabled: asked,
  });
  if (own.data) {
    const same = JSON.stringify(own.data.data) === JSON.stringify(answer.data);
    return (
      <>
        <p role="status">
          {same
            ? "Your own fork gives the same answer."
            : `Your own fork gives another answer now: ${own.data.summary}`}
        </p>
        <Statements queries={own.data.queries} />
      </>
    );
  }
  return (
    <>
      <p className="muted">
        This step was reused: it had been computed in this class already, on a world with the very
        same history.
      </p>
      <ErrorNotice error={own.error} retry={own.refetch} />
      {own.isFetching && <Loading>Computing it on your own fork…</Loading>}
      {sandbox && !asked && (
        <button className="button compact" onClick={() => setAsked(true)}>
          <Icon name="fork" />
          Compute it on my own fork
        </button>
      )}
    </>
  );
}
