import type { Answer, Arguments, Step } from "../../api/types";
import { Disclosure } from "./DataView";
import { StepEvidence } from "./StepEvidence";

interface Props {
  tool: string;
  args?: Arguments;
  answer: Answer;
  title?: string;
}

/** An answer that is no step of a run, in the shape of one. */
export const stepOf = (tool: string, answer: Answer, number = 0, args: Arguments = {}): Step => ({
  number,
  tool,
  title: tool,
  kind: "read",
  arguments: args,
  state: "finished",
  answer,
  reason: null,
  duration_ms: null,
});

/** Its rows and its Cypher. */
export function AnswerEvidence({ tool, args, answer, title = "How this was found" }: Props) {
  return (
    <Disclosure title={title}>
      <div className="stack">
        <StepEvidence step={stepOf(tool, answer, 0, args)} drawn={false} />
      </div>
    </Disclosure>
  );
}
