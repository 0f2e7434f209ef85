import "./agents.css";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { approveDecision, rejectDecision } from "../../api/decisions";
import { refreshSandbox } from "../../api/queries";
import type { Decision } from "../../api/types";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice, Notice } from "../../ui/States";
import { goTo, showStep } from "../evidence/showStep";
import { RejectButton } from "../plans/RejectButton";
import type { Room } from "../room";
import type { Live } from "../useLiveRoom";

const OUTCOME = "request-outcome";

interface Verdict {
  decision: Decision;
  approve: boolean;
  reason?: string;
}

interface Props {
  room: Room;
  live: Live;
  needsReason: boolean;
}

/** What an agent has asked a person to approve. */
export function Requests({ room, live, needsReason }: Props) {
  const { id } = live.sandbox;
  const [decided, setDecided] = useState<string[]>([]);
  const decide = useMutation({
    mutationFn: ({ decision, approve, reason }: Verdict) =>
      approve ? approveDecision(id, decision.id) : rejectDecision(id, decision.id, reason),
    onSuccess: ({ decision_id }) => setDecided([...decided, decision_id]),
    async onSettled(_, error) {
      await refreshSandbox(id);
      // The button that had the focus has gone.
      if (!error) setTimeout(() => goTo(OUTCOME, "nearest"));
    },
  });
  // The socket may not have heard yet of a verdict given here.
  const settled = room.decisions.filter(({ state }) => state !== "proposed").map(({ id }) => id);
  const queue = live.agents.queue.filter((each) => ![...decided, ...settled].includes(each.id));
  const receipt = decide.data;
  const refused = (approve: boolean) =>
    decide.variables?.approve === approve ? decide.error : null;

  return (
    <>
      {queue.length > 0 && (
        <section className="requests" aria-labelledby="requests-title">
          <h2 id="requests-title" aria-live="polite">
            Your agent asks for approval
          </h2>
          <ul className="request-list">
            {queue.map((decision) => (
              <li key={decision.id}>
                <strong>{decision.title}</strong>
                {decision.summary !== decision.title && <p className="muted">{decision.summary}</p>}
                <div className="row">
                  {room.runner && (
                    <>
                      <BusyButton
                        className="primary"
                        icon="check"
                        busy={decide.isPending}
                        onClick={() => decide.mutate({ decision, approve: true })}
                      >
                        Approve
                      </BusyButton>
                      <RejectButton
                        id={decision.id}
                        plan="this request"
                        needsReason={needsReason}
                        busy={decide.isPending}
                        error={refused(false)}
                        onReject={(reason) => decide.mutate({ decision, approve: false, reason })}
                      />
                    </>
                  )}
                  <button
                    className="link"
                    onClick={() =>
                      room.run?.id === decision.run_id
                        ? showStep(room, decision.step)
                        : live.showDecision(decision)
                    }
                  >
                    {room.run?.id === decision.run_id ? `Step ${decision.step}` : "See its run"}
                  </button>
                </div>
              </li>
            ))}
          </ul>
        </section>
      )}
      <ErrorNotice error={refused(true) ?? (queue.length ? null : decide.error)} />
      {receipt && receipt.revision >= live.sandbox.revision && (
        <div id={OUTCOME} tabIndex={-1}>
          <Notice
            tone={receipt.outcome === "approved" ? "good" : "plain"}
            title={`You ${receipt.outcome} your agent's request: ${receipt.title}`}
          />
        </div>
      )}
    </>
  );
}
