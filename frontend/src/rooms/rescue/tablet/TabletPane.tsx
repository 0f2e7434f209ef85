import "./tablet.css";

import { useDraft } from "../../../lib/drafts";
import { clock, humanize } from "../../../lib/format";
import { AnswerEvidence } from "../../../shell/evidence/AnswerEvidence";
import { focusPane } from "../../../shell/tabs/Tabs";
import { Choice, Field, Form } from "../../../ui/Form";
import { Icon } from "../../../ui/Icon";
import { ErrorNotice, Notice } from "../../../ui/States";
import { Tags } from "../dock/parts";
import { WhyButton, type Links } from "../dock/ReportTable";
import type { Picture } from "../types";
import { fateOf, nameLease, nameReport, nameStatus } from "../words";
import { PLACES, STATUSES } from "./outbox";
import type { Draft, Tablet } from "./useTablet";

const MAX_ALIVE = 999;

interface Props extends Pick<Links, "onWhy"> {
  tablet: Tablet;
  picture: Picture;
}

export function TabletPane({ tablet, picture, onWhy }: Props) {
  const { team, queued, story, busy, act } = tablet;
  const syncs = !team.radio || queued.length > 0 || story !== undefined;

  function press() {
    if (!story) act(syncs ? { tool: "sync" } : { tool: "radio", args: { working: false } });
    else if (!story.undecided) {
      tablet.chooseTeam(team.id);
      story.sync();
    }
  }
  return (
    <div className="tablet" data-online={team.radio}>
      <div className="tablet-bar">
        <Choice
          label="You play"
          value={team.id}
          options={picture.teams.map(({ id }) => [
            id,
            tablet.waitingOf(id) ? `${id} (${tablet.waitingOf(id)} queued)` : id,
          ])}
          onChange={tablet.chooseTeam}
        />
        <p className="tablet-signal">
          <Icon name={team.radio ? "online" : "offline"} />
          {team.radio ? "Online" : `Offline since ${clock(team.heard)}`}
        </p>
        <button
          className={`button compact ${syncs ? "primary" : ""}`}
          aria-disabled={busy || story?.undecided}
          onClick={press}
        >
          {team.radio ? (syncs ? "Sync" : "Go offline") : "Go online and sync"}
        </button>
      </div>
      <div className="tablet-screen">
        <LeaseCard tablet={tablet} picture={picture} />
        <ReportForm tablet={tablet} />
        <Outbox tablet={tablet} onWhy={onWhy} />
      </div>
    </div>
  );
}

function LeaseCard({ tablet, picture }: Props) {
  const { team, worksite, busy, act } = tablet;
  const { lease, radio } = team;
  const button = (label: string, possible: boolean, order: Parameters<typeof act>[0]) => (
    <button
      className="button compact"
      aria-disabled={busy || !possible}
      onClick={() => possible && act(order)}
    >
      {label}
    </button>
  );
  // Offline, a device knows nothing of what has happened since it was last heard.
  const endedUnheard = lease?.state === "FENCED" && (lease.ended ?? 0) >= team.heard;
  const known = !radio && endedUnheard ? { ...lease, state: "ACTIVE" as const } : lease;
  return (
    <div>
      <h2>Lease</h2>
      <Choice
        label="Worksite"
        value={worksite}
        options={picture.worksites.map(({ id, triage, lead }) => [
          id,
          `${id}, triage ${triage}${lead && radio ? `, led by ${lead}` : ""}`,
        ])}
        onChange={tablet.chooseWorksite}
      />
      <div className="row">
        {button("Claim", radio, { tool: "claim", args: { worksite } })}
        {button("Support", radio, { tool: "claim", args: { worksite, role: "support" } })}
        {button("Renew", radio && !!lease, { tool: "renew" })}
        {button("Release", radio && !!lease, { tool: "release" })}
      </div>
      <p>
        {nameLease(known, radio ? picture.clock.minute : team.heard)}
        {!radio && ", as far as it knows"}.
      </p>
    </div>
  );
}

function ReportForm({ tablet }: Pick<Props, "tablet">) {
  const [status, setStatus] = useDraft<NonNullable<Draft["status"]> | "">(
    "tablet.status",
    "SEARCH",
  );
  const [live, setLive] = useDraft("tablet.live", "");
  const [place, setPlace] = useDraft<NonNullable<Draft["place"]> | "">("tablet.place", "");
  const { worksite, busy, team } = tablet;
  const draft = {
    worksite,
    status: status || undefined,
    place: place || undefined,
    live: live ? Number(live) : undefined,
  };
  return (
    <Form
      aria-label="Report"
      submits={{ isPending: busy, mutate: () => tablet.act({ tool: "report", draft }) }}
    >
      <h2>Report on {worksite}</h2>
      <div className="tablet-fields">
        <Choice<NonNullable<Draft["status"]> | "">
          label="Status"
          value={status}
          options={[
            ["", "No change"],
            ...STATUSES.map((each) => [each, nameStatus(each)] satisfies [unknown, string]),
          ]}
          onChange={setStatus}
        />
        <Field
          label="People alive"
          type="number"
          inputMode="numeric"
          min={0}
          max={MAX_ALIVE}
          value={live}
          onChange={setLive}
        />
        <Choice<NonNullable<Draft["place"]> | "">
          label="Where"
          value={place}
          options={[
            ["", "Not said"],
            ...PLACES.map((each) => [each, humanize(each)] satisfies [unknown, string]),
          ]}
          onChange={setPlace}
        />
        <button className="button compact primary" aria-disabled={busy}>
          {team.radio ? "Send report" : "Queue report"}
        </button>
      </div>
    </Form>
  );
}

function Outbox({ tablet, onWhy }: Omit<Props, "picture">) {
  const { queued, story, reply } = tablet;
  const held = queued.length + Number(story !== undefined);
  return (
    <div className="tablet-outbox" role="group" aria-label="Outbox and replies" tabIndex={0}>
      <h2>Outbox: {held ? `${held} queued` : "empty"}</h2>
      <ErrorNotice error={tablet.error} />
      <p role="status">{reply?.said}</p>
      {!tablet.stored && queued.length > 0 && (
        <Notice tone="warn">This browser won't store them. Sync before you leave the page.</Notice>
      )}
      {story?.undecided && (
        <Notice>It has no signal until you have decided who leads {story.report.worksite}.</Notice>
      )}
      <ul className="tablet-list" aria-label="Queued reports">
        {story && (
          <li>
            <span>
              <b>{clock(story.report.seen)}</b> {story.report.worksite}: {nameReport(story.report)}{" "}
              <span className="tag">The story's</span>
            </span>
          </li>
        )}
        {queued.map(({ report, outdated }) => (
          <li key={report.message}>
            <span>
              <b>{clock(report.seen)}</b> {report.worksite}: {nameReport(report)}{" "}
              {outdated && <span className="tag warn">From before a reset</span>}
            </span>
            <button
              className="button quiet compact"
              aria-label={`Discard the report of ${clock(report.seen)} on ${report.worksite}`}
              title="Discard"
              onClick={() => {
                tablet.discard(report.message);
                focusPane();
              }}
            >
              <Icon name="trash" />
            </button>
          </li>
        ))}
      </ul>
      <ul className="tablet-list" aria-label="Verdicts">
        {reply?.verdicts?.map((verdict) => (
          <li key={verdict.id}>
            <span>
              <b>{clock(verdict.seen)}</b> {verdict.worksite} <Tags tags={fateOf(verdict)} />
            </span>
            <WhyButton report={verdict} onWhy={onWhy} />
          </li>
        ))}
      </ul>
      {reply?.evidence && <AnswerEvidence {...reply.evidence} title="How this was decided" />}
    </div>
  );
}
