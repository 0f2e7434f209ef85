import { Icon } from "../ui/Icon";
import type { Room } from "./room";
import { isActive } from "./run/progress";
import type { Stage } from "./useStage";

/** Says which step the picture shows, and offers the way back to the whole. */
export function Caption({ room, stage }: { room: Room; stage?: Stage }) {
  const { reveal, stepOnShow } = room;
  const { steps, then = room.outdated } = stage ?? { steps: room.steps };
  const step = steps.find(({ number }) => number === stepOnShow);
  if (!step || !room.run) return null;
  return (
    <div className="caption card">
      <span className="step-number">{step.number}</span>
      <p>
        {then && <span className="tag warn">As it was then</span>} <strong>{step.title}</strong>{" "}
        <span className="muted">{step.answer?.summary}</span>
      </p>
      {(reveal.pacing || room.selectedStep !== undefined || !isActive(room.run)) && (
        <button className="button compact" onClick={() => room.selectStep(undefined)}>
          <Icon name={reveal.pacing ? "skip" : "cross"} />
          {reveal.pacing ? "Skip" : then ? "Back to now" : "Overview"}
        </button>
      )}
    </div>
  );
}
