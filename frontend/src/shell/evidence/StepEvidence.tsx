import type { Step } from "../../api/types";
import { Icon } from "../../ui/Icon";
import { QUERY_TOOL } from "../run/kinds";
import { Cites } from "./Cites";
import { DataView, Disclosure } from "./DataView";
import { isReused, ReusedStep } from "./ReusedStep";
import { goTo } from "./showStep";
import { Json } from "./Statements";
import { StepStatements } from "./StepStatements";

interface Props {
  step: Step;
  drawn: boolean;
  /** Where a reused step can be computed again. */
  sandbox?: string;
  /** The run that has the step, if any. */
  run?: string;
}

export function StepEvidence({ step, drawn, sandbox, run }: Props) {
  const { answer } = step;
  return (
    <>
      <p>{answer?.summary ?? step.reason ?? "No answer yet."}</p>
      {answer && <Cites answer={answer} />}
      {drawn && (
        <button className="button compact to-picture" onClick={() => goTo("picture")}>
          <Icon name="up" />
          See it in the picture
        </button>
      )}
      {answer && step.tool !== QUERY_TOOL && (
        <>
          <h4 className="eyebrow">Rows</h4>
          <DataView value={answer.data} label={step.title} />
          {isReused(step) ? (
            <ReusedStep step={step} answer={answer} sandbox={sandbox} />
          ) : (
            <StepStatements queries={answer.queries} number={step.number} run={run} />
          )}
        </>
      )}
      <Disclosure
        title={
          <>
            Tool <code>{step.tool}</code>
          </>
        }
        note={answer ? `read revision ${answer.revision}` : undefined}
      >
        <Json label="Arguments" value={step.arguments} />
      </Disclosure>
    </>
  );
}
