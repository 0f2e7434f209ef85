import "./history.css";

import type { CSSProperties } from "react";
import { flushSync } from "react-dom";
import { Link } from "wouter";
import { formatNumber } from "../../lib/format";
import { Icon } from "../../ui/Icon";
import { goTo } from "../evidence/showStep";
import { ExportButton } from "../sharing/ExportButton";
import type { Live } from "../useLiveRoom";
import { CrashTest, type CrashSequel } from "./CrashTest";
import { KeptButton } from "./Kept";

/** More ticks than this would run together. */
const MAX_TICKS = 40;

export function TimelineBar({ live, afterCrash }: { live: Live; afterCrash?: CrashSequel }) {
  const { sandbox, timeline } = live;
  const { event, past, mark, record } = timeline;
  const { events } = sandbox;
  const place = (at: number) => ({ "--at": events ? at / events : 1 }) as CSSProperties;
  const where = !past
    ? "Now"
    : event
      ? `Event ${formatNumber(event)} of ${formatNumber(events)}`
      : "The start";
  const what = event ? record?.summary : past ? "Before any change" : "No changes yet";

  function showChanges() {
    flushSync(timeline.hold);
    goTo("changes", "center");
  }

  const stepButton = (icon: "left" | "right", label: string, to: number) => (
    <button
      className="button quiet square"
      aria-label={label}
      title={label}
      aria-disabled={to < 0 || to > events}
      onClick={() => timeline.goTo(to)}
    >
      <Icon name={icon} />
    </button>
  );

  return (
    <section className="timeline" aria-label="History" data-past={past}>
      <div className="timeline-scrubber">
        {stepButton("left", "Previous event", event - 1)}
        <div>
          <p className="timeline-label" title={what}>
            <strong>{where}</strong> {record?.imported && <span className="tag">Imported</span>}{" "}
            <span className="muted">{what}</span>
          </p>
          <div className="timeline-track" style={place(event)}>
            {events <= MAX_TICKS &&
              Array.from({ length: events + 1 }, (_, at) => (
                <span key={at} className="timeline-tick" style={place(at)} />
              ))}
            {mark !== undefined && <span className="timeline-mark" style={place(mark)} />}
            <input
              type="range"
              aria-label="Timeline"
              aria-valuetext={what ? `${where}: ${what}` : where}
              min={events ? 0 : -1}
              max={events}
              value={event}
              disabled={!events}
              onChange={({ target }) => timeline.goTo(target.valueAsNumber)}
            />
          </div>
        </div>
        {stepButton("right", "Next event", event + 1)}
      </div>
      <div className="timeline-tools">
        <button className="button quiet compact" onClick={showChanges}>
          <Icon name="search" />
          What changed
        </button>
        {/* These act on the present, so the past has none of them. */}
        <div inert={past}>
          <Link
            href={`/sandboxes/${sandbox.id}/study`}
            className="button quiet compact"
            title="Save this state under a name, and compare alternatives"
          >
            <Icon name="fork" />
            Study
          </Link>
          <CrashTest id={sandbox.id} sequel={afterCrash} />
          <ExportButton id={sandbox.id} className="quiet compact" />
          <KeptButton live={live} />
        </div>
      </div>
    </section>
  );
}
