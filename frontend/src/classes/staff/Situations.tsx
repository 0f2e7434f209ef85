/** The two ways to put a situation before a class: as its starting point, or as a surprise. */
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { body, api } from "../../api/client";
import { templatePictureQuery, sandboxesQuery, scenariosQuery, withId } from "../../api/queries";
import { useDraft } from "../../lib/drafts";
import { formatMoment, plural } from "../../lib/format";
import { fieldsOf, valuesOf, type Typed } from "../../lib/schemaForm";
import { ActionButton, ActionDialog, Opener } from "../../ui/Actions";
import { Dialog } from "../../ui/Dialog";
import { Choice, Field } from "../../ui/Form";
import { PictureContext } from "../../ui/names";
import { SchemaFields } from "../../ui/SchemaFields";
import { ErrorNotice, Loading } from "../../ui/States";
import { changing, type Class } from "./classes";

interface Props {
  classroom: Class;
  onClose: () => void;
}

const MESSAGE = "A message for the class (optional)";

export function PushStart({ classroom }: { classroom: Class }) {
  return (
    <Opener label="Starting point" icon="flag">
      {(close) => <StartDialog classroom={classroom} onClose={close} />}
    </Opener>
  );
}

function StartDialog({ classroom: { id, scenarios }, onClose }: Props) {
  const mine = useQuery(sandboxesQuery);
  const [, navigate] = useLocation();
  const [picked, pick] = useState<string>();
  const [message, setMessage] = useDraft("start.message", "");
  const options = (mine.data ?? []).flatMap((own): [string, string][] => {
    const world = scenarios.find((w) => w.version === own.version);
    if (!world || own.seat_id || own.imported) return [];
    const changes = plural(own.events, "change");
    return [
      [own.id, `${own.name ?? world.title}, ${changes}, opened ${formatMoment(own.created_at)}`],
    ];
  });
  const sandbox = picked ?? options[0]?.[0];
  const title = "Set the starting point";
  const now = scenarios.map(({ title, start }) => (
    <p key={title} className="muted small">
      {title} now starts {start ? `from this: ${start}` : "untouched."}
    </p>
  ));

  // The class keeps its version of each dataset, which may no longer be on offer.
  const prepare = (
    <div className="row">
      {scenarios.map(({ scenario, dataset, title }) => (
        <ActionButton
          key={`${scenario} ${dataset}`}
          className="compact"
          icon="plus"
          act={async () => {
            const request = { ...withId(id), body: { scenario, dataset } };
            const opened = await body(api.POST("/api/v1/classes/{id}/sandboxes", request));
            navigate(`/sandboxes/${opened.id}`);
          }}
        >
          Prepare one on {title}
        </ActionButton>
      ))}
    </div>
  );
  if (!sandbox) {
    return (
      <Dialog title={title} onClose={onClose}>
        <ErrorNotice error={mine.error} />
        {mine.isPending && <Loading>Finding your sandboxes…</Loading>}
        <p>
          First prepare a situation in a sandbox of your own, on this class's network. Then choose
          it here.
        </p>
        {prepare}
        {now}
      </Dialog>
    );
  }
  const request = { ...withId(id), body: { sandbox, message } };
  const push = () => changing(id, api.POST("/api/v1/classes/{id}/start", request));
  return (
    <ActionDialog
      draft="start"
      drastic
      title={title}
      action="Reset everyone to it"
      act={push}
      onClose={onClose}
    >
      <p>
        Everyone gets a copy of <Link href={`/sandboxes/${sandbox}`}>your sandbox</Link> as it is
        now. So do latecomers, and later resets return to it. You can undo this.
      </p>
      <Choice label="Your sandbox" value={sandbox} options={options} onChange={pick} />
      <Field label={MESSAGE} value={message} onChange={setMessage} />
      {now}
      {prepare}
    </ActionDialog>
  );
}

interface SurpriseProps extends Props {
  /** Only this team's sandbox gets it. */
  team?: { id: string; name: string };
}

export function SendSurprise({ classroom, team }: Omit<SurpriseProps, "onClose">) {
  const look = team && { className: "compact", "aria-label": `Surprise ${team.name}` };
  return (
    <Opener label="Surprise" icon="bolt" {...look}>
      {(close) => <SurpriseDialog classroom={classroom} team={team} onClose={close} />}
    </Opener>
  );
}

function SurpriseDialog({ classroom: { id, scenarios: worlds }, team, onClose }: SurpriseProps) {
  const scenarios = useQuery(scenariosQuery);
  const writes = worlds.flatMap((world) =>
    (scenarios.data?.find((each) => each.id === world.scenario)?.tools ?? [])
      .filter(({ kind }) => kind === "write")
      .map((tool) => ({ world, tool })),
  );
  const [picked, pick] = useDraft("surprise.picked", "0");
  const [typed, setTyped] = useDraft<Typed>("surprise.typed", {});
  const [message, setMessage] = useDraft("surprise.message", "");
  const write = writes[Number(picked)];
  const fields = write ? fieldsOf(write.tool.input_schema) : [];

  const { scenario = "", dataset = "" } = write?.world ?? {};
  const offered = scenarios.data?.some(
    (each) => each.id === scenario && each.datasets.some(({ name }) => name === dataset),
  );
  const picture = useQuery({
    ...templatePictureQuery(scenario, dataset),
    enabled: offered === true,
  });

  async function send() {
    if (!write) throw new Error("This class's scenarios have no change to send.");
    const call = { scenario, dataset, tool: write.tool.name, arguments: valuesOf(fields, typed) };
    const request = { ...withId(id), body: { ...call, message, seats: team && [team.id] } };
    await changing(id, api.POST("/api/v1/classes/{id}/surprises", request));
  }

  return (
    <ActionDialog
      draft="surprise"
      title="Send a surprise"
      action={`Send to ${team?.name ?? "everyone"}`}
      act={send}
      onClose={onClose}
    >
      <p>
        It happens in {team ? "the team's sandbox" : "every sandbox"}, on top of the work there. A
        reset clears it.
      </p>
      <ErrorNotice error={scenarios.error} retry={scenarios.refetch} />
      <Choice
        label="What happens"
        value={picked}
        options={writes.map(({ world, tool }, index) => [
          String(index),
          worlds.length > 1 ? `${world.title}: ${tool.title}` : tool.title,
        ])}
        onChange={pick}
      />
      <PictureContext value={picture.data?.data}>
        <SchemaFields fields={fields} typed={typed} onChange={setTyped} />
      </PictureContext>
      <Field label={MESSAGE} value={message} onChange={setMessage} />
    </ActionDialog>
  );
}
