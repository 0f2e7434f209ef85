import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { diffQuery } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { humanize } from "../../lib/format";
import { ErrorNotice, Loading } from "../../ui/States";
import type { Live } from "../useLiveRoom";
import { nameEvent, startOf } from "./moment";

const SHOWN_AT_ONCE = 8;

/** What differs between the template, or a marked event, and the moment on show. */
export function Changes({ live: { sandbox, timeline } }: { live: Live }) {
  const { mark, event, past, revision } = timeline;
  const from = mark === undefined ? undefined : startOf(sandbox) + mark;
  // A diff replays the log too, so it waits for the picture.
  const diff = useQuery({
    ...diffQuery(sandbox.id, from, revision),
    enabled: timeline.settled && !timeline.drawing && mark !== event,
  });

  return (
    <section id="changes" className="rail" tabIndex={-1} aria-labelledby="changes-title">
      <div className="rail-heading">
        <h2 id="changes-title" className="eyebrow">
          What changed
        </h2>
        <button
          className="button quiet compact"
          onClick={() => timeline.setMark(mark === undefined)}
          disabled={!sandbox.events}
        >
          {mark === undefined ? "Compare from here" : "Compare with the template"}
        </button>
      </div>
      <div className="changes small">
        <p className="muted" role="status">
          {mark === event
            ? `${humanize(nameEvent(mark))} is marked. Now move along the timeline.`
            : `From ${mark === undefined ? "the template" : nameEvent(mark)} to ${past ? nameEvent(event) : "now"}`}
        </p>
        <ErrorNotice error={diff.error} retry={diff.refetch} />
        {mark !== event &&
          (diff.data ? (
            <ChangeList key={`${from} ${revision}`} changes={diff.data.changes} />
          ) : (
            !diff.error && <Loading>Comparing…</Loading>
          ))}
      </div>
    </section>
  );
}

function ChangeList({ changes }: { changes: Schemas["Change"][] }) {
  const [count, setCount] = useState(SHOWN_AT_ONCE);
  if (!changes.length) return <p>Nothing differs.</p>;
  return (
    <>
      <ul className="change-list" aria-label="Changes">
        {changes.slice(0, count).map(({ kind, subject, before, after }, index) => (
          <li key={index}>
            <span className="tag">{humanize(kind)}</span>
            <p>
              <strong>{subject}</strong>{" "}
              {before !== null && <span className="muted">Was: {before}</span>}{" "}
              {after !== null && <span>{before === null ? after : `Is: ${after}`}</span>}
            </p>
          </li>
        ))}
      </ul>
      {count < changes.length && (
        <button className="link" onClick={() => setCount(count + SHOWN_AT_ONCE)}>
          Show {Math.min(SHOWN_AT_ONCE, changes.length - count)} more
        </button>
      )}
    </>
  );
}
