/** What several desks show. */
import type { Live } from "../../../shell/useLiveRoom";
import { Disclosure } from "../../../shell/evidence/DataView";
import { showStep } from "../../../shell/evidence/showStep";
import { Statements } from "../../../shell/evidence/Statements";
import type { Room } from "../../../shell/room";
import { ErrorNotice, Loading } from "../../../ui/States";
import { useAnswer } from "../../../shell/answers";
import type { Tag } from "../words";

export const Tags = ({ tags }: { tags: Tag[] }) => (
  <span className="fate">
    {tags.map(([tone, text]) => (
      <span key={text} className={`tag ${tone}`}>
        {text}{" "}
      </span>
    ))}
  </span>
);

/** Leads to the last step of the run that used a tool. */
export function StepLink({ room, tool }: { room: Room; tool: string }) {
  const step = room.run?.steps.findLast((each) => each.tool === tool);
  return (
    step && (
      <button className="link step-link" onClick={() => showStep(room, step.number)}>
        Step {step.number}
      </button>
    )
  );
}

export const BoardEvidence = ({ live }: { live: Live | undefined }) =>
  live && (
    <Disclosure title="How this was found">
      <BoardStatements live={live} />
    </Disclosure>
  );

function BoardStatements({ live }: { live: Live }) {
  const { answer, error, retry } = useAnswer(live, "board");
  if (error) return <ErrorNotice error={error} retry={retry} />;
  return answer ? <Statements queries={answer.queries} /> : <Loading>Reading the board…</Loading>;
}
