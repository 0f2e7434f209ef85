import { useState } from "react";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { AssumptionsDialog } from "./Assumptions";
import type { Atlas } from "./atlas";

interface Props {
  sandboxId: string;
  atlas: Atlas;
  runner: Runner;
  onImprove: () => void;
}

/** What a planner can do whether or not anything is closed. */
export function Planning({ sandboxId, atlas, runner, onImprove }: Props) {
  const [assuming, setAssuming] = useState(false);
  const { assumed } = atlas.network;
  return (
    <section className="transit-panel" aria-label="Planning" inert={runner.busy}>
      <div className="row">
        <BusyButton className="compact" icon="plus" busy={false} onClick={onImprove}>
          Add service
        </BusyButton>
        <BusyButton
          className="compact"
          busy={false}
          onClick={() => runner.start.mutate({ procedure: "rank_closures", arguments: {} })}
        >
          Rank every closure
        </BusyButton>
        <BusyButton className="quiet compact" busy={false} onClick={() => setAssuming(true)}>
          Assumptions
        </BusyButton>
      </div>
      {assuming && assumed && (
        <AssumptionsDialog {...{ sandboxId, assumed }} onClose={() => setAssuming(false)} />
      )}
    </section>
  );
}
