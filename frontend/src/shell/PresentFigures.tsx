import { useState } from "react";
import type { Step } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice, Loading } from "../ui/States";
import { StepEvidence } from "./evidence/StepEvidence";
import { Figures, type Findings } from "./Figures";
import type { Room } from "./room";
import { usePresent } from "./usePresent";

/** How a room reads its headline figures from the sandbox itself, with no run. */
export interface Present {
  title: string;
  /** Read tools that need no argument. */
  tools: string[];
  /** Step 1 is the picture's answer, and the tools' follow as they arrive. */
  findings: (steps: Step[]) => Findings | undefined;
}

/** The figures of the revision on show. */
export function PresentFigures({ room, present }: { room: Room; present: Present }) {
  const { moment, picture } = room;
  const [opened, open] = useState<number>();
  const { steps, failed, measuring } = usePresent(room, present.tools);
  if (!picture) return null;
  const findings = present.findings(steps);
  const step = steps.find(({ number }) => number === opened);
  return (
    <section
      className="present stack"
      aria-label={moment?.past ? "At this moment" : "Now"}
      aria-busy={measuring}
    >
      <h2>
        {room.run && <span className="tag good">Now</span>} {present.title}
      </h2>
      {findings && <Figures findings={findings} onOpen={open} source={() => "Evidence"} />}
      {failed && <ErrorNotice error={failed.error} retry={failed.refetch} />}
      {measuring && <Loading>Measuring…</Loading>}
      {step && (
        <Dialog wide title="How this was found" onClose={() => open(undefined)}>
          <h3 className="visually-hidden">Evidence</h3>
          <StepEvidence step={step} drawn={false} />
        </Dialog>
      )}
    </section>
  );
}
