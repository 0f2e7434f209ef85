import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, body } from "../../api/client";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { formatNumber, plural } from "../../lib/format";
import { ActionButton, ConfirmButton } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { TextToCopy } from "../../ui/CopyButton";
import { Check, Choice, Field, Form } from "../../ui/Form";
import { Moment, Panel } from "../../ui/Page";
import { ErrorNotice } from "../../ui/States";
import { CopyClass } from "../assignments/Copying";
import { changeClass, changing, classQuery, type Class } from "./classes";
import { JoiningPanel } from "./JoinCode";

const WARMING_REFRESH_MS = 3000;
const WARM_UP = "/api/v1/classes/{id}/warm-up";

export function SetUpTab({ classroom }: { classroom: Class }) {
  return (
    <div className="panels">
      <JoiningPanel classroom={classroom} />
      <WarmUp classroom={classroom} />
      <Assistants classroom={classroom} />
      <TheClass classroom={classroom} />
    </div>
  );
}

function WarmUp({ classroom: { id, seats, warm_up: plan } }: { classroom: Class }) {
  const [startsAt, setStartsAt] = useDraft("warm-up.startsAt", "");
  const [expected, setExpected] = useDraft("warm-up.expected", seats ? String(seats) : "");
  const warming = plan !== null && plan.ready < plan.expected;
  useQuery({ ...classQuery(id), refetchInterval: warming && WARMING_REFRESH_MS });
  const warm = useMutation({
    mutationFn: () => {
      const starts_at = startsAt ? new Date(startsAt).toISOString() : null;
      const request = { ...withId(id), body: { starts_at, expected: Number(expected) } };
      return changing(id, api.PUT(WARM_UP, request));
    },
  });
  return (
    <Panel title="Warm-up">
      {plan ? (
        <>
          <p className="muted">
            For a start on <Moment at={plan.starts_at} />. Copies are made from{" "}
            <Moment at={plan.begins_at} />, and wait until <Moment at={plan.ends_at} />.
          </p>
          <progress aria-label="Copies ready" max={plan.expected} value={plan.ready} />
          <p role="status">
            Ready for {formatNumber(plan.ready)} of {plural(plan.expected, "learner")}
          </p>
          <div>
            <ActionButton act={() => changing(id, api.DELETE(WARM_UP, withId(id)))}>
              Cancel the warm-up
            </ActionButton>
          </div>
        </>
      ) : (
        <>
          <p className="muted">Have sandboxes ready by the start, so that nobody waits for one.</p>
          <Form className="inline-form" submits={warm}>
            <Field
              label="Start (blank for now)"
              type="datetime-local"
              value={startsAt}
              onChange={setStartsAt}
            />
            <Field
              label="Learners expected"
              type="number"
              min={1}
              required
              value={expected}
              onChange={setExpected}
            />
            <BusyButton type="submit" busy={warm.isPending}>
              Warm up
            </BusyButton>
          </Form>
          <ErrorNotice error={warm.error} />
        </>
      )}
    </Panel>
  );
}

function Assistants({ classroom: { id, assistants } }: { classroom: Class }) {
  const invite = useMutation({
    mutationFn: () => body(api.POST("/api/v1/classes/{id}/invitations", withId(id))),
  });
  const dismiss = (account: string) =>
    changing(
      id,
      api.DELETE("/api/v1/classes/{id}/assistants/{account}", {
        params: { path: { id, account } },
      }),
    );
  return (
    <Panel title="Assistants">
      <p className="muted">
        They see the board, look into sandboxes, pause, reset and undo. Each needs an account.
      </p>
      {assistants.length > 0 && (
        <ul className="entries">
          {assistants.map((assistant) => (
            <li key={assistant.id}>
              <p>{assistant.email}</p>
              <ActionButton className="compact" act={() => dismiss(assistant.id)}>
                Dismiss
              </ActionButton>
            </li>
          ))}
        </ul>
      )}
      {invite.data && (
        <div className="stack" role="status">
          <TextToCopy text={invite.data.url} />
          <p className="muted small">
            For one person, until <Moment at={invite.data.expires_at} />. Making another ends this
            one, so invite one assistant at a time.
          </p>
        </div>
      )}
      <div>
        <BusyButton icon="link" busy={invite.isPending} onClick={() => invite.mutate()}>
          Invite an assistant
        </BusyButton>
      </div>
      <ErrorNotice error={invite.error} />
    </Panel>
  );
}

function TheClass({ classroom }: { classroom: Class }) {
  const { id } = classroom;
  const [, navigate] = useLocation();
  const [name, setName] = useState(classroom.name);
  const rename = useMutation({ mutationFn: () => changeClass(id, { name }) });
  const settle = useMutation({
    mutationFn: (change: Schemas["ClassChange"]) => changeClass(id, change),
  });
  const zones = new Set([classroom.time_zone, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  async function remove() {
    await body(api.DELETE("/api/v1/classes/{id}", withId(id)));
    navigate("/classes", { replace: true });
  }
  return (
    <Panel title="The class">
      <Form className="inline-form" submits={rename}>
        <Field label="Name" required value={name} onChange={setName} />
        <BusyButton type="submit" busy={rename.isPending}>
          Rename
        </BusyButton>
      </Form>
      <Choice
        label="Time zone of its deadlines"
        value={classroom.time_zone}
        options={[...zones].sort().map((zone) => [zone, zone])}
        onChange={(time_zone) => settle.mutate({ time_zone })}
      />
      <Check checked={classroom.exercises} onChange={(exercises) => settle.mutate({ exercises })}>
        The scenarios' exercises are set, and count in the grades
      </Check>
      {classroom.exercises && (
        <Check checked={classroom.varied} onChange={(varied) => settle.mutate({ varied })}>
          Each learner gets their own variants of the exercises
        </Check>
      )}
      <ErrorNotice error={rename.error ?? settle.error} />
      <div className="row">
        <CopyClass classroom={classroom} />
        <ConfirmButton
          label="Delete the class"
          icon="trash"
          title="Delete this class?"
          action="Delete class"
          act={remove}
        >
          <p>
            This deletes {plural(classroom.seats, "seat")}, with every sandbox and score. Export the
            grades first, under Seats. This can't be undone.
          </p>
        </ConfirmButton>
      </div>
    </Panel>
  );
}
