import { useState } from "react";
import type { Answer, Arguments } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { write } from "../../shell/answers";
import { AnswerEvidence } from "../../shell/evidence/AnswerEvidence";
import type { Runner } from "../../shell/room";
import { ActionDialog, Opener } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Field } from "../../ui/Form";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { NodeField } from "./NodeField";
import type { Picture } from "./types";

export interface Question {
  tool: string;
  args?: Arguments;
}

const WHOLE: [string, Question][] = [
  ["Demand served", { tool: "demand_served" }],
  ["Cut off", { tool: "cut_off" }],
  ["Bridges", { tool: "weak_points" }],
  ["Degree", { tool: "centrality", args: { measure: "degree" } }],
  ["PageRank", { tool: "centrality", args: { measure: "pagerank" } }],
  ["Betweenness", { tool: "centrality", args: { measure: "betweenness" } }],
];

interface Props {
  sandboxId: string;
  picture: Picture;
  runner: Runner;
  question?: Question;
  answer?: Answer;
  error: Error | null;
  onAsk: (question: Question | undefined) => void;
}

/** Questions that need no run. The answer follows the sandbox, and lights the picture. */
export function Desk({ sandboxId, picture, runner, question, answer, error, onAsk }: Props) {
  const [from, setFrom] = useDraft("desk.from", "");
  const [to, setTo] = useDraft("desk.to", "");
  return (
    <section className="graph-desk stack" aria-label="Measure and change">
      <h2 className="eyebrow">Measure and change</h2>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const tool = event.nativeEvent.submitter?.getAttribute("name") ?? "shortest_path";
          onAsk({ tool, args: { from, to } });
        }}
      >
        <div className="graph-pair">
          <NodeField label="From" nodes={picture.nodes} text={from} onType={setFrom} />
          <NodeField label="To" nodes={picture.nodes} text={to} onType={setTo} />
        </div>
        <div className="row">
          <button className="button compact" name="shortest_path">
            Shortest path
          </button>
          <button className="button compact" name="max_flow">
            Max flow
          </button>
        </div>
      </form>
      <div className="row" role="group" aria-label="Of the whole graph">
        {WHOLE.map(([label, asked]) => (
          <button
            key={label}
            className="button compact"
            aria-pressed={asked === question}
            onClick={() => onAsk(asked === question ? undefined : asked)}
          >
            {label}
          </button>
        ))}
      </div>
      <ErrorNotice error={error} />
      {question && !answer && !error && <Loading>Measuring…</Loading>}
      {question && answer && (
        <>
          <Notice tone={answer.shape === "answered" ? "plain" : "warn"}>
            <p>
              {answer.summary}{" "}
              <button className="link" onClick={() => onAsk(undefined)}>
                Clear
              </button>
            </p>
          </Notice>
          {answer.shape === "answered" && <AnswerEvidence {...question} answer={answer} />}
        </>
      )}
      <div className="row" inert={runner.busy}>
        <Opener label="Add an edge" icon="plus" className="compact">
          {(close) => <EdgeDialog {...{ sandboxId, picture, from, to }} onClose={close} />}
        </Opener>
        <BusyButton
          className="compact"
          icon="fork"
          busy={runner.busy}
          onClick={() => runner.start.mutate({ procedure: "review", arguments: {} })}
        >
          Find repairs
        </BusyButton>
        <BusyButton
          className="compact"
          icon="bolt"
          busy={runner.busy}
          onClick={() => runner.start.mutate({ procedure: "failure", arguments: {} })}
        >
          Fail the next weakest link
        </BusyButton>
      </div>
    </section>
  );
}

function EdgeDialog(props: {
  sandboxId: string;
  picture: Picture;
  from: string;
  to: string;
  onClose: () => void;
}) {
  const { nodes, directed } = props.picture;
  const [edge, setEdge] = useDraft("edge.fields", {
    from: props.from,
    to: props.to,
    cost: "1",
    capacity: "1",
  });
  const [both, setBoth] = useState(false);
  const values = {
    ...edge,
    cost: Number(edge.cost),
    capacity: Number(edge.capacity),
    both_ways: both,
  };
  const amount = { type: "number", min: 0, step: "any", required: true };
  return (
    <ActionDialog
      draft="edge"
      title="Add an edge"
      action="Add it"
      act={() => write(props.sandboxId, "add_edge", values)}
      onClose={props.onClose}
    >
      <div className="graph-pair">
        <NodeField
          label="From"
          nodes={nodes}
          text={edge.from}
          onType={(from) => setEdge({ ...edge, from })}
        />
        <NodeField
          label="To"
          nodes={nodes}
          text={edge.to}
          onType={(to) => setEdge({ ...edge, to })}
        />
        <Field
          label="Cost"
          {...amount}
          value={edge.cost}
          onChange={(cost) => setEdge({ ...edge, cost })}
        />
        <Field
          label="Capacity"
          {...amount}
          value={edge.capacity}
          onChange={(capacity) => setEdge({ ...edge, capacity })}
        />
      </div>
      {directed && (
        <Check checked={both} onChange={setBoth}>
          And one that runs back
        </Check>
      )}
    </ActionDialog>
  );
}
