import "./studies.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../api/client";
import { alternativeAnswerQuery, refreshSandbox, withId } from "../api/queries";
import type { Sandbox } from "../api/types";
import { useDraft } from "../lib/drafts";
import { formatSpan, plural } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { stepOf } from "../shell/evidence/AnswerEvidence";
import { StepEvidence } from "../shell/evidence/StepEvidence";
import { BusyButton } from "../ui/BusyButton";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Panel } from "../ui/Page";
import { ErrorNotice, ErrorPage, Loading } from "../ui/States";
import { AlternativeList, MAX_NAME_LENGTH } from "./AlternativeList";
import { ComparisonChart } from "./ComparisonChart";
import { ComparisonTable } from "./ComparisonTable";
import { MAX_COMPARED, useStudy, type Measured } from "./study";

export default function StudyPage({ id }: { id: string }) {
  useTitle("Study");
  const study = useStudy(id);
  const { sandbox, saved, failed, chosen, compared, unmeasured } = study;
  const [opened, open] = useState<{ column: Measured; step: number }>();
  if (failed?.error) return <ErrorPage error={failed.error} retry={failed.refetch} />;
  if (!sandbox || !saved) return <Loading>Opening the study…</Loading>;
  const include = (added: string) =>
    study.picked && chosen.length < MAX_COMPARED && study.choose([...chosen, added]);
  return (
    <div className="page wide stack">
      <div className="page-heading">
        <div>
          <h1>Study</h1>
          <p className="muted">
            Save each state of {sandbox.name ?? "your sandbox"} that is worth comparing.
            Alternatives last as long as the sandbox, whatever you reset.
          </p>
        </div>
        <Link href={`/sandboxes/${id}`} className="button">
          <Icon name="left" />
          Back to the room
        </Link>
      </div>
      <Panel title="Alternatives">
        {!sandbox.watching && <SaveForm id={id} onSaved={include} />}
        <AlternativeList
          {...{ sandbox, saved, chosen }}
          mapped={study.scenario?.mapped ?? false}
          onChoose={study.choose}
        />
        <p className="muted small">
          Tick up to {MAX_COMPARED} to compare. Returning to one replaces the present, which you can
          undo for {formatSpan(sandbox.undo_seconds)}.
        </p>
      </Panel>
      <section className="stack" aria-labelledby="compared-title" aria-busy={study.measuring > 0}>
        <div className="page-heading">
          <h2 id="compared-title">Side by side</h2>
          {chosen.length > 0 && (
            <Link href={`/sandboxes/${id}/study/report?of=${chosen.join(",")}`} className="button">
              <Icon name="print" />
              Report
            </Link>
          )}
        </div>
        {unmeasured && <ErrorNotice error={unmeasured.error} retry={unmeasured.refetch} />}
        {!chosen.length && <p className="empty card">Tick the alternatives to compare.</p>}
        {compared.columns.length > 0 && (
          <>
            <ComparisonTable
              compared={compared}
              onOpen={(column, step) => open({ column, step })}
            />
            <p className="muted small">
              Each figure opens its evidence. A tick marks the best, leaving out the untouched
              dataset. {sandbox.about.notice}
            </p>
            <ComparisonChart compared={compared} />
          </>
        )}
        {study.measuring > 0 && (
          <Loading>Measuring {plural(study.measuring, "alternative")}…</Loading>
        )}
      </section>
      {opened && <Evidence sandbox={sandbox} {...opened} onClose={() => open(undefined)} />}
    </div>
  );
}

function SaveForm({ id, onSaved }: { id: string; onSaved: (alternative: string) => void }) {
  const [name, setName] = useDraft("alternative.name", "");
  const save = useMutation({
    mutationFn: () =>
      body(api.POST("/api/v1/sandboxes/{id}/alternatives", { ...withId(id), body: { name } })),
    onSuccess(alternative) {
      setName("");
      onSaved(alternative.id);
    },
    onSettled: () => refreshSandbox(id),
  });
  return (
    <>
      <Form className="row save-alternative" submits={save}>
        <Field
          label="Save the sandbox as it is now, under the name"
          required
          maxLength={MAX_NAME_LENGTH}
          value={name}
          onChange={setName}
        />
        <BusyButton type="submit" className="primary" busy={save.isPending}>
          Save
        </BusyButton>
      </Form>
      <ErrorNotice error={save.error} />
      <p className="visually-hidden" role="status">
        {save.data && `Saved as ${save.data.name}.`}
      </p>
    </>
  );
}

interface EvidenceProps {
  sandbox: Sandbox;
  column: Measured;
  step: number;
  onClose: () => void;
}

function Evidence({ sandbox, column, step, onClose }: EvidenceProps) {
  const { tool = "", title = "" } = column.steps[step - 1] ?? {};
  const answer = useQuery(alternativeAnswerQuery(sandbox.id, column.id, tool, sandbox.revision));
  return (
    <Dialog wide title={`${column.name}: ${title}`} onClose={onClose}>
      <h3 className="visually-hidden">Evidence</h3>
      <ErrorNotice error={answer.error} retry={answer.refetch} />
      {answer.isPending && <Loading>Asking…</Loading>}
      {answer.data && <StepEvidence step={stepOf(tool, answer.data, step)} drawn={false} />}
    </Dialog>
  );
}
