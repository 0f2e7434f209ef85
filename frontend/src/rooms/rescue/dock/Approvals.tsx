import type { ReactNode } from "react";
import { clock, plural } from "../../../lib/format";
import type { Room } from "../../../shell/room";
import { focusPane } from "../../../shell/tabs/Tabs";
import { ModelButton } from "../../../shell/talk/ModelButton";
import { RemarkText } from "../../../shell/talk/Remark";
import { BusyButton } from "../../../ui/BusyButton";
import { ErrorNotice, Notice } from "../../../ui/States";
import { deskOf } from "../desk";
import type { Picture, Proposal } from "../types";
import { nameAlive, nameCount } from "../words";
import { BoardEvidence } from "./parts";
import { SiteLink, type Links } from "./ReportTable";
import type { Deciding } from "./useDeciding";

const CHANGES: Proposal["kind"][] = ["reassign", "retriage"];

/** The one that changes something comes last, and stands out. */
export function Choices({ proposals, deciding }: { proposals: Proposal[]; deciding: Deciding }) {
  const changes = ({ kind }: Proposal) => CHANGES.includes(kind);
  return (
    <div className="row">
      {proposals
        .toSorted((a, b) => Number(changes(a)) - Number(changes(b)))
        .map((proposal) => (
          <BusyButton
            key={proposal.decision_id}
            className={changes(proposal) ? "primary" : ""}
            icon={changes(proposal) ? "check" : undefined}
            busy={deciding.busy}
            onClick={() => deciding.approve(proposal)}
          >
            {proposal.title}
          </BusyButton>
        ))}
    </div>
  );
}

interface Props extends Links {
  room: Room;
  picture: Picture;
  deciding: Deciding;
}

export function Approvals({ room, picture, deciding, onSeek, onWhy }: Props) {
  const { alerts, queue } = picture;
  const { ended } = picture.clock;
  const desk = deskOf(room);
  const { receipt } = deciding;
  const counsel =
    room.run?.procedure === "review"
      ? room.run.talk?.remarks.find(({ speaker }) =>
          deciding.open.some(({ title }) => title === speaker),
        )
      : undefined;

  function entry(id: number, worksite: string, kinds: Proposal["kind"][], says: ReactNode) {
    const proposals = deciding.open.filter(
      ({ subject, kind }) => subject === id && kinds.includes(kind),
    );
    return (
      <li key={`${kinds[0]} ${id}`}>
        <p>{says}</p>
        {proposals.length > 0 ? (
          <Choices {...{ proposals, deciding }} />
        ) : (
          desk &&
          !(ended && kinds.includes("reassign")) && (
            <BusyButton
              aria-label={`Review ${worksite}`}
              busy={deciding.busy}
              onClick={() => {
                desk.runner.start.mutate({ procedure: "review", arguments: {} });
                focusPane();
              }}
            >
              Review
            </BusyButton>
          )
        )}
      </li>
    );
  }

  return (
    <>
      <ErrorNotice error={deciding.error} />
      {receipt && receipt.revision === room.moment?.revision && (
        <Notice tone="good" title={`You approved: ${receipt.title}`} />
      )}
      {alerts.length + queue.length === 0 ? (
        <p className="dock-empty">
          Nothing waits for a person. A silent lead's worksite comes here, and so does word of
          survivors.
        </p>
      ) : (
        <>
          <ul className="approvals" aria-label="Approval queue">
            {queue.map(({ id, worksite, team, silent_since, queued }) =>
              entry(
                id,
                worksite,
                ["reassign", "keep"],
                <>
                  <span className="tag warn">Silent lead</span>{" "}
                  <b>
                    {team} has been silent at <SiteLink id={worksite} onSeek={onSeek} /> since{" "}
                    {clock(silent_since)}
                  </b>{" "}
                  <small className="muted">
                    Queued at {clock(queued)}.{" "}
                    {ended ? "The exercise ended undecided." : "Only a person can reassign it."}
                  </small>
                </>,
              ),
            )}
            {alerts.map(({ id, worksite, live, raised, reports, word, reported, on_record }) =>
              entry(
                id,
                worksite,
                ["retriage", "dismiss"],
                <>
                  <span className="tag bad">Survivors</span>{" "}
                  <b>
                    Word of {nameAlive(live)} at <SiteLink id={worksite} onSeek={onSeek} />
                    {reported && `, ${nameCount(reported)}`}.
                  </b>{" "}
                  {on_record && on_record.live !== live && (
                    <b>
                      The count on record is {on_record.live}, {nameCount(on_record)}.{" "}
                    </b>
                  )}
                  <small className="muted">
                    Raised at {clock(raised)}, from {plural(reports, "report")}.{" "}
                    {onWhy && (
                      <button
                        className="link"
                        aria-label={`Why: the alert at ${worksite}`}
                        onClick={() => onWhy(word)}
                      >
                        Why
                      </button>
                    )}
                  </small>
                </>,
              ),
            )}
          </ul>
          <div className="counsel">
            {counsel ? (
              <p>
                <b>The model would begin with “{counsel.speaker}”.</b>{" "}
                <RemarkText room={room} remark={counsel} />
              </p>
            ) : (
              desk && (
                <ModelButton runner={desk.runner} procedure="review">
                  Ask the model what comes first
                </ModelButton>
              )
            )}
          </div>
          <BoardEvidence live={room.live} />
        </>
      )}
    </>
  );
}
