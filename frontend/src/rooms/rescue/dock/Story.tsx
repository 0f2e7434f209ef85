import type { ReactNode } from "react";
import { clock, plural } from "../../../lib/format";
import { Presets } from "../../../shell/Presets";
import type { Room } from "../../../shell/room";
import { isActive } from "../../../shell/run/progress";
import { focusPane } from "../../../shell/tabs/Tabs";
import { BusyButton } from "../../../ui/BusyButton";
import { ErrorNotice, Loading } from "../../../ui/States";
import {
  resultOf,
  type Asked,
  type Message,
  type Picture,
  type PolicyOutcome,
  type Told,
} from "../types";
import { nameReport } from "../words";
import { Choices } from "./Approvals";
import { StepLink } from "./parts";
import { Policies } from "./Policies";
import { sequelOf, settlesStory, type Deciding } from "./useDeciding";
import { WhyPath } from "./Why";

export const isStory = ({ procedure }: { procedure: string }): boolean =>
  procedure === "late_message" || procedure === "late_sync";

interface Props {
  room: Room;
  deciding: Deciding;
  onRewind?: (minute: number) => void;
}

export function Story(props: Props) {
  const { run, live, runner } = props.room;
  const asked = resultOf(run, "late_message");
  const told = resultOf(run, "late_sync");
  if (asked) return <Question {...props} asked={asked} />;
  if (told) return <Ending {...props} told={told} />;
  if (run && isStory(run) && isActive(run)) return <Loading>The story is running…</Loading>;

  const earlier = live?.runs.find(
    (each) => isStory(each) && each.state === "finished" && !each.before_reset,
  );
  return (
    <div className="story-start stack">
      <p>
        You coordinate teams that share one memory. One of them drops out of contact with a report
        unsent, and you must decide who leads its worksite. Then see what three write policies make
        of that report, when it comes in hours late.
      </p>
      {runner && earlier ? (
        <button
          className="button"
          onClick={() => {
            live?.showRun(earlier.id);
            focusPane();
          }}
        >
          Back to the story
        </button>
      ) : (
        runner && <Presets runner={{ ...runner, procedures: runner.procedures.slice(0, 1) }} />
      )}
    </div>
  );
}

type Beat = [minute: number | undefined, title: string, text: string];

function Beats({ beats, span }: { beats: Beat[]; span: ReactNode }) {
  return (
    <div className="beats">
      <ol className="beats-line" aria-label="The story so far">
        {beats.map(([minute, title, text]) => (
          <li key={title} data-future={minute === undefined}>
            <b>
              {minute === undefined ? "Later" : clock(minute)} {title}
            </b>{" "}
            <span className="muted">{text}</span>
          </li>
        ))}
      </ol>
      <p className="beats-span">{span}</p>
    </div>
  );
}

function Compared({
  room,
  title,
  policies,
}: {
  room: Room;
  title: string;
  policies: PolicyOutcome[];
}) {
  return (
    <div>
      <h2>
        {title} <StepLink room={room} tool="compare_policies" />
      </h2>
      <Policies policies={policies} />
    </div>
  );
}

const found = (team: string, worksite: string, report: Message) =>
  `${team} at ${worksite}: ${nameReport(report)}`;

function Question({ room, deciding, asked }: Props & { asked: Asked }) {
  const { team, lease, seen, decided, silent_minutes, follow_up, policies } = asked;
  const { runner, live, run, decisions } = room;
  const { report } = follow_up.arguments as { report: Message };
  const newer =
    live?.runs.slice(
      0,
      live.runs.findIndex(({ id }) => id === run?.id),
    ) ?? [];
  const over =
    live?.shown?.before_reset || newer.some((each) => isStory(each) && each.state === "finished");
  const waits =
    !over && (room.world as Picture | undefined)?.queue.some((each) => each.team === team.id);
  const open = deciding.open.filter((each) => settlesStory(asked, each));
  const approved = deciding.approved.find((each) => settlesStory(asked, each));
  const receipt = decisions.find(({ id }) => id === approved?.decision_id)?.receipt;
  return (
    <>
      <Beats
        beats={[
          [seen, "Seen", found(team.id, lease.worksite, report)],
          [decided, "You decide", `Silent for ${silent_minutes} minutes`],
          [undefined, "it syncs", "Under the lease it knows"],
        ]}
        span="The report is on a tablet with no signal. The memory knows nothing of it."
      />
      <div className="dock-columns">
        <div className="story-question">
          <h2>
            {team.id} is silent at {lease.worksite}. Does another team take over?
          </h2>
          <ErrorNotice error={deciding.error} />
          {open.length > 0 ? (
            <Choices proposals={open} deciding={deciding} />
          ) : (
            decisions.length > 0 && (
              <div className="row">
                <p>
                  {approved
                    ? `Approved: ${approved.title}.`
                    : runner
                      ? waits
                        ? "Things have changed since you were asked. Decide it under Decisions."
                        : "This choice is no longer open."
                      : "Nobody had decided yet."}
                </p>
                {runner && !over && !waits && (
                  <BusyButton
                    className="primary"
                    busy={deciding.busy}
                    onClick={() => runner.start.mutate(sequelOf(asked, receipt))}
                  >
                    Let the tablet sync
                  </BusyButton>
                )}
              </div>
            )
          )}
          <p className="muted">
            Nothing is reassigned without a person. A new lead raises the worksite's epoch, which
            fences {team.id}'s lease.
          </p>
        </div>{" "}
        <Compared
          room={room}
          title="If it is reassigned: a rehearsal on forks"
          policies={policies}
        />
      </div>
    </>
  );
}

function Ending({ room, told, onRewind }: Props & { told: Told }) {
  const { verdict, seen, decided, synced, unknown_minutes, policies, why } = told;
  const { team, worksite, fence } = verdict;
  const { report } = room.run?.arguments as { report: Message };
  const moved = why.holder && why.holder !== team;
  return (
    <>
      <Beats
        beats={[
          [seen, "Seen", found(team, worksite, report)],
          moved
            ? [decided, "Reassigned", `${why.holder} leads ${worksite}`]
            : why.holder
              ? [decided, "Not reassigned", `${worksite} stays with ${team}`]
              : [decided, "You were asked", `Nobody leads ${worksite} by the time of the sync`],
          [
            synced,
            "Synced",
            `${fence ? "Fenced, kept" : "Counted"}${verdict.escalated ? ", and raised with a person" : ""}`,
          ],
        ]}
        span={
          <>
            <b>{plural(unknown_minutes, "minute")} unknown</b>{" "}
            {onRewind && !room.live?.shown?.before_reset && (
              <button className="link" onClick={() => onRewind(decided)}>
                Rewind to {clock(decided)}
              </button>
            )}
          </>
        }
      />
      <div className="dock-columns">
        <Compared
          room={room}
          title="The same sync, under three write policies"
          policies={policies}
        />
        <div>
          <h2>
            Why it {fence ? "didn't count" : "counted"} <StepLink room={room} tool="why" />
          </h2>
          <WhyPath why={why} />
        </div>
      </div>
    </>
  );
}
