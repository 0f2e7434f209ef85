import type { Scenario, Schemas } from "../../api/types";
import { Check, Choice, Field } from "../../ui/Form";
import { Prose } from "../../ui/Prose";
import { ArgumentsField, BoundField, CypherField, ListField, NumberField, Parts } from "./fields";

export type Task = Schemas["AssignmentDraft"]["tasks"][number];
type Figure = Task["figure"];
type Step = NonNullable<Task["steps"]>[number];
type Option = [string, string];

export const KINDS: Record<Task["kind"], string> = {
  query: "Query",
  answer: "Answer",
  state: "State of the sandbox",
  exercise: "Built-in exercise",
  written: "Written answer",
};

interface Props {
  task: Task;
  scenario: Scenario | undefined;
  dataset: string;
  onChange: (task: Task) => void;
}

export function TaskEditor({ task, scenario, dataset, onChange }: Props) {
  const { kind } = task;
  const set =
    <Name extends keyof Task>(name: Name) =>
    (value: Task[Name]) =>
      onChange({ ...task, [name]: value });
  const exercises = (scenario?.exercises ?? [])
    .filter(({ datasets }) => !datasets.length || datasets.includes(dataset))
    .map(({ id, title }): Option => [id, title]);
  return (
    <>
      <div className="inline-form">
        <Field label="Title (optional)" value={task.title ?? ""} onChange={set("title")} />
        <NumberField
          label="Points"
          min={1}
          required
          readOnly={kind === "state"}
          value={task.points}
          onChange={set("points")}
        />
        <NumberField
          label="Attempts (optional)"
          min={1}
          value={task.attempts}
          onChange={set("attempts")}
        />
      </div>
      {kind === "exercise" ? (
        <Choice
          label="Exercise, of which each learner gets a variant"
          value={task.exercise ?? ""}
          options={[["", "Choose one"], ...exercises]}
          onChange={set("exercise")}
        />
      ) : (
        <CypherField
          label="Variants (optional)"
          help="A query. Each learner draws one of its rows. A column is {{name}} in text and arguments, and $name in Cypher."
          value={task.variant}
          onChange={set("variant")}
        />
      )}
      <Prose
        label="Brief"
        help="Markdown."
        longest={10_000}
        required={kind !== "exercise"}
        value={task.brief ?? ""}
        onChange={set("brief")}
      />
      <Field label="Hint (optional)" value={task.hint ?? ""} onChange={set("hint")} />
      {kind === "query" && (
        <>
          <CypherField label="Solution" required value={task.solution} onChange={set("solution")} />
          <Check checked={task.ordered ?? false} onChange={set("ordered")}>
            The order of the rows counts
          </Check>
          <Check checked={task.vary ?? true} onChange={set("vary")}>
            Also compare on hidden variations that are made for you
          </Check>
          <Parts name="variation" parts={task.variations} blank="" onChange={set("variations")}>
            {(cypher, replace) => (
              <CypherField
                label="A write that makes a hidden variation"
                required
                value={cypher}
                onChange={(text) => replace(text ?? "")}
              />
            )}
          </Parts>
        </>
      )}
      {kind === "answer" && (
        <>
          <Source
            scenario={scenario}
            cypher={task.solution}
            figure={task.figure}
            onChange={(solution, figure) => onChange({ ...task, solution, figure })}
          />
          <div className="inline-form">
            <NumberField
              label="Tolerance"
              min={0}
              step="any"
              value={task.tolerance}
              onChange={set("tolerance")}
            />
            <ListField
              label="Choices, with | between (optional)"
              value={task.choices}
              onChange={set("choices")}
            />
          </div>
        </>
      )}
      {(kind === "answer" || kind === "state") && (
        <>
          <Checks {...{ task, scenario, onChange }} />
          <p className="muted small">The steps are your solution, which publishing tries.</p>
          <Parts<Step> name="step" parts={task.steps} blank={{}} onChange={set("steps")}>
            {(step, replace) => <StepFields {...{ step, scenario, replace }} />}
          </Parts>
        </>
      )}
    </>
  );
}

function Checks({ task, scenario, onChange }: Omit<Props, "dataset">) {
  const scored = task.kind === "state";
  function replaceAll(checks: NonNullable<Task["checks"]>) {
    const total = checks.reduce((sum, { points }) => sum + (points ?? 0), 0);
    onChange({ ...task, checks, points: scored ? total : task.points });
  }
  const blank = { reason: "", points: scored ? 5 : 0 };
  return (
    <Parts name="check" parts={task.checks} blank={blank} onChange={replaceAll}>
      {(check, replace) => (
        <>
          <Source
            scenario={scenario}
            cypher={check.cypher}
            figure={check.figure}
            onChange={(cypher, figure) => replace({ ...check, cypher, figure })}
          />
          <div className="inline-form">
            <BoundField
              label="At least"
              value={check.at_least}
              onChange={(at_least) => replace({ ...check, at_least })}
            />
            <BoundField
              label="At most"
              value={check.at_most}
              onChange={(at_most) => replace({ ...check, at_most })}
            />
            {scored && (
              <NumberField
                label="Its points (0 if it must come first)"
                min={0}
                value={check.points}
                onChange={(points) => replace({ ...check, points })}
              />
            )}
          </div>
          <Field
            label="What a learner who misses it reads"
            required
            value={check.reason}
            onChange={(reason) => replace({ ...check, reason })}
          />
        </>
      )}
    </Parts>
  );
}

function namesIn(described?: { input_schema: Record<string, unknown> }): string {
  const names = Object.keys(described?.input_schema.properties ?? {});
  return `Arguments, as JSON${names.length ? ` (${names.join(", ")})` : ""}`;
}

interface SourceProps {
  scenario: Scenario | undefined;
  cypher: string | null | undefined;
  figure: Figure;
  onChange: (cypher: string | undefined, figure: Figure) => void;
}

/** Where a value comes from: a query, or a figure in a tool's answer. */
function Source({ scenario, cypher, figure, onChange }: SourceProps) {
  const tools = scenario?.tools.filter(({ kind }) => kind !== "write") ?? [];
  return (
    <>
      <Choice
        label="The value comes from"
        value={figure?.tool ?? ""}
        options={[["", "A query"], ...tools.map(({ name, title }): Option => [name, title])]}
        onChange={(tool) => onChange(undefined, tool ? { tool, field: "" } : undefined)}
      />
      {figure ? (
        <div className="inline-form">
          <ArgumentsField
            label={namesIn(tools.find(({ name }) => name === figure.tool))}
            value={figure.arguments}
            onChange={(given) => onChange(undefined, { ...figure, arguments: given })}
          />
          <Field
            label="Its place in the answer's data"
            placeholder="ranking.0.name"
            required
            value={figure.field}
            onChange={(field) => onChange(undefined, { ...figure, field })}
          />
        </div>
      ) : (
        <CypherField
          label="Query"
          required
          value={cypher}
          onChange={(text) => onChange(text, undefined)}
        />
      )}
    </>
  );
}

function StepFields(props: { step: Step; scenario?: Scenario; replace: (step: Step) => void }) {
  const { step, scenario, replace } = props;
  const actions = [
    ...(scenario?.tools ?? [])
      .filter(({ kind }) => kind === "write")
      .map((tool) => ({ ...tool, does: { tool: tool.name } })),
    ...(scenario?.procedures ?? []).map((run) => ({
      ...run,
      title: `Run and approve: ${run.title}`,
      does: { run: run.name },
    })),
  ];
  const index = actions.findIndex(
    ({ name, does }) => name === ("tool" in does ? step.tool : step.run),
  );
  return (
    <div className="inline-form">
      <Choice
        label="Step"
        value={String(index)}
        options={[
          ["-1", "Choose one"],
          ...actions.map(({ title }, n): Option => [String(n), title]),
        ]}
        onChange={(picked) => replace({ ...actions[Number(picked)]?.does })}
      />
      <ArgumentsField
        label={namesIn(actions[index])}
        value={step.arguments}
        onChange={(given) => replace({ ...step, arguments: given })}
      />
    </div>
  );
}
