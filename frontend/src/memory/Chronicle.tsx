import type { ReactNode } from "react";
import type { Schemas } from "../api/types";
import { formatMoment, plural } from "../lib/format";
import { Disclosure } from "../shell/evidence/DataView";
import { ActionButton } from "../ui/Actions";
import { timeScale } from "./scale";

type Memory = Schemas["MemoryRecord"];
type Finding = Memory["findings"][number];

/** The rest of the track is for what lies ahead. */
const DRAWN_SHARE = 0.92;

function standing({ in_force, superseded_by, valid_from, valid_to }: Finding, now: string) {
  if (in_force) return "In force";
  if (valid_to === null || Date.parse(valid_to) > Date.parse(now))
    return Date.parse(valid_from) > Date.parse(now) ? "Not yet" : "Superseded for now";
  return superseded_by.length ? "Superseded" : "Ended";
}

/** Each finding over its window, with incidents and runs on the same line of time. */
interface Props {
  memory: Memory;
  /** Absent where nothing may be changed. */
  onRemedy?: (remedy: Schemas["Remedy"]) => Promise<unknown>;
}

export function Chronicle({ memory: { now, findings, incidents, runs }, onRemedy }: Props) {
  const scale = timeScale([
    now,
    ...findings.flatMap(({ valid_from, valid_to }) => [valid_from, valid_to ?? now]),
    ...incidents.map(({ at }) => at),
    ...runs.flatMap(({ started_at, ended_at }) => [started_at, ended_at ?? now]),
  ]);
  const at = (moment: string) => scale(moment) * DRAWN_SHARE;
  const textOf = (id: string) => findings.find((each) => each.id === id)?.text ?? id;

  const row = (key: string, kind: string, from: string, to: string | null, words: ReactNode) => (
    <li key={key}>
      <div>{words}</div>
      <div className="chronicle-track" aria-hidden="true">
        <span
          className={`chronicle-bar ${kind}`}
          data-open={to === null}
          style={{ left: `${at(from)}%`, width: `${(to === null ? 100 : at(to)) - at(from)}%` }}
        />
        <span className="chronicle-now" style={{ left: `${at(now)}%` }} />
      </div>
    </li>
  );
  const lane = (title: string, empty: string, rows: ReactNode[]) => (
    <section aria-label={title}>
      <h2>{title}</h2>
      {rows.length ? (
        <ul className="chronicle-lane">{rows}</ul>
      ) : (
        <p className="muted small">{empty}</p>
      )}
    </section>
  );

  return (
    <div className="chronicle card">
      <div className="chronicle-axis muted small" aria-hidden="true">
        <div>
          Earlier <span style={{ left: `${at(now)}%` }}>Now</span>
        </div>
      </div>
      {lane(
        "Findings",
        "Nothing is remembered yet.",
        findings.map((each) =>
          row(
            each.id,
            each.in_force ? "in-force" : "closed",
            each.valid_from,
            each.valid_to,
            <>
              <p>
                {each.text}{" "}
                <span className={`tag ${each.in_force ? "good" : ""}`}>{standing(each, now)}</span>{" "}
                {each.example && <span className="tag warn">Example data</span>}
              </p>
              <p className="muted small">
                By {each.author}, about {each.about.map(({ name }) => name).join(", ")}. From{" "}
                {formatMoment(each.valid_from)}
                {each.valid_to && ` to ${formatMoment(each.valid_to)}`}.
                {each.gaps.map(
                  ({ start, end }) => ` Not from ${formatMoment(start)} to ${formatMoment(end)}.`,
                )}
                {each.supersedes.map((id) => ` Supersedes “${textOf(id)}”`)}
              </p>
              {onRemedy && each.remedy && (
                <ActionButton className="compact" act={() => onRemedy(each.remedy!)}>
                  {each.remedy.label}
                </ActionButton>
              )}
            </>,
          ),
        ),
      )}
      {lane(
        "Incidents",
        "Nothing has happened in this sandbox.",
        incidents.map(({ number, at: when, summary }) =>
          row(
            String(number),
            "incident",
            when,
            when,
            <p>
              {summary} <span className="muted small">{formatMoment(when)}</span>
            </p>,
          ),
        ),
      )}
      {lane(
        "Steps",
        "No run has been made.",
        runs.map(({ id, title, started_at, ended_at, steps }) =>
          row(
            id,
            "run",
            started_at,
            ended_at ?? now,
            <Disclosure
              title={title}
              note={`${plural(steps.length, "step")}, ${steps.filter(({ cites }) => cites.length).length} from memory`}
            >
              <ol className="stack small">
                {steps.map(({ number, summary, cites }) => (
                  <li key={number}>
                    {number}. {summary}{" "}
                    {cites.map((cited) => (
                      <span key={cited} className="muted">
                        <span className="tag good">From memory</span> {textOf(cited)}
                      </span>
                    ))}
                  </li>
                ))}
              </ol>
            </Disclosure>,
          ),
        ),
      )}
      <p className="muted small">Time runs left to right, with long gaps shortened.</p>
    </div>
  );
}
