import type { CSSProperties } from "react";
import { clock, plural } from "../../../lib/format";
import { useSettled } from "../../../lib/hooks";
import { useAnswer } from "../../../shell/answers";
import { AnswerEvidence } from "../../../shell/evidence/AnswerEvidence";
import type { Room } from "../../../shell/room";
import type { Live } from "../../../shell/useLiveRoom";
import { Icon } from "../../../ui/Icon";
import { ErrorNotice, Loading } from "../../../ui/States";
import type { Known, Picture } from "../types";
import { nameWelfare } from "../words";
import { ReportTable, type Links } from "./ReportTable";

/** When every exercise begins. */
const FIRST_MINUTE = 8 * 60;
const DRAG_PAUSE_MS = 120;
const STEP_MINUTES = 10;

/** What the memory knew at a minute, or now. A drag asks for nothing until it pauses. */
export function useKnown({ live, picture }: Room, minute: number | undefined, enabled: boolean) {
  const dragging = useSettled(minute, DRAG_PAUSE_MS) !== minute;
  // Until the picture has caught up with a reset, the minute may lie in the future.
  const lagging = live?.timeline.past
    ? live.timeline.drawing
    : picture?.revision !== live?.sandbox.revision;
  const args = { minute };
  return {
    args,
    ...useAnswer<Known>(live, "known_at", args, { enabled, wait: dragging || lagging }),
  };
}

interface Props extends Links {
  live: Live;
  picture: Picture;
  minute: number;
  known: ReturnType<typeof useKnown>;
  onMinute: (minute: number) => void;
}

export function Rewind({ live, picture, minute, known, onMinute, onSeek }: Props) {
  const now = picture.clock.minute;
  const { answer, data, args } = known;
  const share = (at: number) =>
    now > FIRST_MINUTE ? Math.max(0, at - FIRST_MINUTE) / (now - FIRST_MINUTE) : 1;
  const step = (icon: "left" | "right", label: string, by: number) => {
    const to = Math.min(now, Math.max(FIRST_MINUTE, minute + by));
    return (
      <button
        className="button quiet square"
        aria-label={label}
        title={label}
        aria-disabled={to === minute}
        onClick={() => onMinute(to)}
      >
        <Icon name={icon} />
      </button>
    );
  };
  const silent = data?.teams.filter(({ welfare }) => welfare !== "green") ?? [];

  return (
    <>
      <div className="timeline rewind" data-past={minute < now}>
        <div className="timeline-scrubber">
          {step("left", `${STEP_MINUTES} minutes earlier`, -STEP_MINUTES)}
          <div>
            <p className="rewind-scale muted" aria-hidden="true">
              <span>{clock(FIRST_MINUTE)}</span>
              <span>Bars: seen, until arrived</span>
              <span>{clock(now)}</span>
            </p>
            <div className="timeline-track" style={{ "--at": share(minute) } as CSSProperties}>
              {picture.reports
                .filter(({ seen, arrived }) => arrived > seen)
                .map(({ id, seen, arrived }) => (
                  <span
                    key={id}
                    className="rewind-gap"
                    style={{ "--from": share(seen), "--to": share(arrived) } as CSSProperties}
                  />
                ))}
              <input
                type="range"
                aria-label="Minute to rewind to"
                aria-valuetext={clock(minute)}
                min={FIRST_MINUTE}
                max={now}
                value={minute}
                disabled={now <= FIRST_MINUTE}
                onChange={({ target }) => onMinute(target.valueAsNumber)}
              />
            </div>
          </div>
          {step("right", `${STEP_MINUTES} minutes later`, STEP_MINUTES)}
        </div>
      </div>
      <ErrorNotice error={known.error} retry={known.retry} />
      {!answer && !known.error && <Loading>Reading the record…</Loading>}
      {answer && (
        <p className={data ? "visually-hidden" : undefined} role="status">
          {answer.summary}
        </p>
      )}
      {answer && data && (
        <>
          <div className="dock-columns" aria-busy={data.minute !== minute}>
            <div>
              <h2>Known at {clock(data.minute)}</h2>
              {silent.map((team) => (
                <p key={team.id}>
                  <b>{team.id}</b> at {team.at}. {nameWelfare(team)}.
                </p>
              ))}
              {data.reports.length ? (
                <ReportTable
                  brief
                  label="Known"
                  reports={data.reports}
                  source={{ live, list: "reports", minute: data.minute }}
                  onSeek={onSeek}
                />
              ) : (
                <p className="muted">No report had arrived.</p>
              )}
            </div>
            <div>
              <h2>True, and not yet arrived</h2>
              {data.unarrived.length ? (
                <>
                  <p>
                    {plural(data.unarrived_count, "report")} that the memory could not have known.
                  </p>
                  <ReportTable
                    brief
                    label="Not yet arrived"
                    reports={data.unarrived}
                    source={{ live, list: "unarrived", minute: data.minute }}
                    onSeek={onSeek}
                  />
                </>
              ) : (
                <p className="muted">
                  Nothing, as far as has been heard since. A tablet that is still offline may hold
                  more.
                </p>
              )}
            </div>
          </div>
          <AnswerEvidence tool="known_at" {...{ args, answer }} />
        </>
      )}
    </>
  );
}
