import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { callTool, hasData } from "../../api/answers";
import { refreshSandbox } from "../../api/queries";
import type { Answer, Arguments, Tool } from "../../api/types";
import { humanize } from "../../lib/format";
import { Cites } from "../../shell/evidence/Cites";
import { DataView } from "../../shell/evidence/DataView";
import { Statements } from "../../shell/evidence/Statements";
import { withSuggestion, type UnknownName } from "../../shell/run/unknownName";
import type { Live } from "../../shell/useLiveRoom";
import { Choice } from "../../ui/Form";
import { ErrorNotice, Notice } from "../../ui/States";
import { CallForm } from "./CallForm";

const ACTIONS = { read: "Ask", write: "Make the change", what_if: "Try it on a fork" };

/** Calls any one of the scenario's tools, outside a run. */
export function Tools({ live }: { live: Live }) {
  const { tools } = live.scenario;
  const [picked, pick] = useState<string>();
  const tool = tools.find(({ name }) => name === picked) ?? tools[0];
  // The form starts again from a suggestion that was taken.
  const [corrected, setCorrected] = useState<{ args: Arguments; count: number }>();
  const { id, revision } = live.sandbox;
  const call = useMutation({
    mutationFn: (asked: { tool: Tool; args: Arguments }) =>
      callTool(id, asked.tool.name, asked.args),
    // Even a write that failed may have written.
    onSettled: (_answer, _error, asked) => asked.tool.kind === "write" && refreshSandbox(id),
  });
  if (!tool) return null;

  function takeSuggestion(unknown: UnknownName, value: string) {
    if (!call.variables) return;
    const args = withSuggestion(call.variables.args, unknown, value);
    setCorrected({ args, count: (corrected?.count ?? 0) + 1 });
    call.mutate({ ...call.variables, args });
  }

  return (
    <div className="calls">
      <div className="stack">
        <Choice
          label="Tool"
          value={tool.name}
          options={tools.map(({ name, title }) => [name, title])}
          onChange={(name) => {
            pick(name);
            setCorrected(undefined);
            call.reset();
          }}
        />
        <CallForm
          key={`${tool.name} ${corrected?.count}`}
          callee={tool}
          initial={corrected?.args}
          action={ACTIONS[tool.kind]}
          busy={call.isPending}
          onCall={(args) => call.mutate({ tool, args })}
        />
      </div>
      <div className="stack" role="group" aria-label="Answer">
        <ErrorNotice error={call.error} />
        {call.data && (
          <Answered answer={call.data} revision={revision} onSuggestion={takeSuggestion} />
        )}
      </div>
    </div>
  );
}

interface AnsweredProps {
  answer: Answer;
  revision: number;
  onSuggestion: (unknown: UnknownName, value: string) => void;
}

function Answered({ answer, revision, onSuggestion }: AnsweredProps) {
  const unknown = answer.shape === "unknown_name" && (answer.data as unknown as UnknownName);
  return (
    <>
      <Notice tone={hasData(answer) ? "good" : "warn"} title={humanize(answer.shape)}>
        <p>{answer.summary}</p>
        {answer.revision !== revision && <p className="muted">The sandbox has changed since.</p>}
        {unknown && (
          <div className="row">
            {unknown.suggestions.map(({ value, label }) => (
              <button
                key={value}
                className="button compact"
                onClick={() => onSuggestion(unknown, value)}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </Notice>
      <Cites answer={answer} />
      {hasData(answer) && <DataView value={answer.data} label="Rows" />}
      <Statements queries={answer.queries} heading="h2" />
    </>
  );
}
