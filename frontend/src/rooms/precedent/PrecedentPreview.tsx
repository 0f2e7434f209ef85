import "./preview.css";

import { clock, plural } from "../../lib/format";
import type { Picture } from "./types";
import { nameDisruption } from "./words";

const MAX_CASES = 5;
const MAX_CAUSES = 8;
const MAX_DOTS = 400;

/** The queue before anyone has touched it, over the memory that it will be handled from. */
export default function PrecedentPreview({ world }: { world: unknown }) {
  const { queue, open, resolved, causes } = world as Picture;
  const cases = queue.slice(0, MAX_CASES);
  const start = Math.min(...cases.map(({ due }) => due));
  const span = Math.max(...cases.map(({ due, delay }) => due + delay), start + 1) - start;
  const percent = (minutes: number) => `${(100 * minutes) / span}%`;
  const perDot = Math.ceil(resolved / MAX_DOTS);
  const counts = Object.entries(causes).sort(([, one], [, other]) => other - one);

  return (
    <div
      className="desk-preview"
      role="img"
      aria-label={`The desk: ${plural(open, "open case")}, and ${resolved} resolved ones in its memory`}
    >
      <div className="card preview-queue">
        <p className="eyebrow">{plural(open, "late flight")} in the queue</p>
        {cases.map((each) => (
          <div key={each.id}>
            <p>
              <b>{each.flight}</b> <span className="muted">due {clock(each.due)}</span>
              <small className="muted">{nameDisruption(each)}</small>
            </p>
            <span className="preview-track">
              <span style={{ left: percent(each.due - start), width: percent(each.delay) }} />
            </span>
            <span className={`tag ${each.unhandled ? "bad" : "good"}`}>
              {each.unhandled} unhandled
            </span>
          </div>
        ))}
      </div>
      <div className="card preview-memory">
        <p className="eyebrow">{plural(resolved, "resolved case")} to recall</p>
        <div>
          {counts.slice(0, MAX_CAUSES).map(([cause, count]) => (
            <div key={cause}>
              <p>
                {cause} <span className="muted">{count}</span>
              </p>
              {Array.from({ length: Math.ceil(count / perDot) }, (_, index) => (
                <i key={index} />
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
