import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { meQuery, withId } from "../../api/queries";
import { plural } from "../../lib/format";
import { ActionButton } from "../../ui/Actions";
import { TextToCopy } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { Check, Choice } from "../../ui/Form";
import { Moment, Panel } from "../../ui/Page";
import { ErrorNotice, Notice } from "../../ui/States";
import { spaced } from "../codes";
import { changeClass, changing, type Board, type Class } from "./classes";

const HOUR = 3600;
const LIFETIMES: [string, string][] = [
  ["", "As long as this site's default"],
  [String(2 * HOUR), "2 hours"],
  [String(24 * HOUR), "A day"],
  [String(120 * 24 * HOUR), "120 days"],
];

interface DialogProps {
  classroom: Class;
  board: Board | undefined;
  onClose: () => void;
}

/** Large enough for a projector. */
export function JoinCodeDialog({ classroom, board, onClose }: DialogProps) {
  const { id, join_code, join_url, join_open, roster_only } = classroom;
  const joined = board?.seats.filter((seat) => seat.joined).length ?? 0;
  return (
    <Dialog wide title={`Join ${classroom.name}`} onClose={onClose}>
      {roster_only ? (
        <div className="projector stack">
          <p>
            Open your personal link, or go to <strong>{new URL(join_url).host}/seat</strong> and
            type your personal code.
          </p>
          <p role="status">{plural(joined, "learner has", "learners have")} joined</p>
        </div>
      ) : join_open ? (
        <div className="projector stack">
          <p>
            Go to <strong>{new URL(join_url).host}/join</strong> and type
          </p>
          <p className="class-code">{spaced(join_code)}</p>
          <img
            src={`/api/v1/classes/${id}/join-code.svg?code=${join_code}`}
            alt="The join link as a QR code"
          />
          <p role="status">{plural(joined, "learner has", "learners have")} joined</p>
          <TextToCopy text={join_url} />
        </div>
      ) : (
        <Notice tone="warn" title="The code has expired">
          The instructor can make a new one under Set up. Those who have joined keep their seats.
        </Notice>
      )}
    </Dialog>
  );
}

export function JoiningPanel({ classroom }: { classroom: Class }) {
  const { id, join_open, join_expires_at, roster_only } = classroom;
  const [seconds, setSeconds] = useState("");
  const restrict = useMutation({
    mutationFn: (only: boolean) => changeClass(id, { roster_only: only }),
  });
  const provider = useQuery(meQuery).data?.sign_on;
  const requireSignOn = useMutation({
    mutationFn: (sso_only: boolean) => changeClass(id, { sso_only }),
  });
  const path = "/api/v1/classes/{id}/join-code";
  const renew = () =>
    changing(id, api.POST(path, { ...withId(id), body: { seconds: Number(seconds) || null } }));
  return (
    <Panel title="Joining">
      <p className="muted">
        The code {join_open ? "works until" : "expired on"} <Moment at={join_expires_at} />. Those
        who have joined keep their seats.
      </p>
      <div className="inline-form">
        <Choice label="A new one lasts" value={seconds} options={LIFETIMES} onChange={setSeconds} />
        <ActionButton act={renew}>New code</ActionButton>
        {join_open && (
          <ActionButton act={() => changing(id, api.DELETE(path, withId(id)))}>
            End the code now
          </ActionButton>
        )}
      </div>
      <Check
        checked={restrict.isPending ? restrict.variables : roster_only}
        onChange={(only) => restrict.mutate(only)}
      >
        Only people on the roster can join
        <small>Each needs their personal link or code. A typed name gives no seat.</small>
      </Check>
      {(provider ?? classroom.sso_only) && (
        <Check checked={classroom.sso_only} onChange={(only) => requireSignOn.mutate(only)}>
          Learners must sign in with {provider ?? "single sign-on"}
          <small>That proves who they are. A seat's code then gives no seat.</small>
        </Check>
      )}
      <ErrorNotice error={restrict.error ?? requireSignOn.error} />
    </Panel>
  );
}
