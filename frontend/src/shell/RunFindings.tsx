import type { Run } from "../api/types";
import { Disclosure } from "./evidence/DataView";
import { showStep } from "./evidence/showStep";
import { Figures, type Findings } from "./Figures";
import { nameEvent } from "./history/moment";
import type { Room } from "./room";

/** Such as "as of event 2". */
export const asOf = ({ event }: Run): string =>
  event === null ? "before a reset or a rewind" : `as of ${nameEvent(event)}`;

interface Props {
  room: Room;
  run: Run;
  findings: Findings;
  /** The present figures are on show above. */
  replaced: boolean;
}

/** A run's figures. Once the sandbox has moved they are history, and are folded away as such. */
export function RunFindings({ room, run, findings, replaced }: Props) {
  const figures = (label?: string) => (
    <Figures
      findings={findings}
      label={label}
      onOpen={(step) => showStep(room, step)}
      source={(step) => `Step ${step}`}
    />
  );
  if (!room.outdated && !replaced) return figures();
  // Someone who picked an earlier run, or follows a link to one, has come for its figures.
  const sought = !room.moment || room.live?.shown !== room.live?.latest;
  return (
    <div className="findings-then">
      <Disclosure
        key={`${run.id} ${sought}`}
        title="What this run found"
        note={room.moment || !room.outdated ? asOf(run) : "before its plan was approved"}
        open={sought}
      >
        <div className="stack">{figures("Figures of then")}</div>
      </Disclosure>
    </div>
  );
}
