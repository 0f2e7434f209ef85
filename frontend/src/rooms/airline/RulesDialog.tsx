import { ask } from "../../api/answers";
import { refreshSandbox } from "../../api/queries";
import { useDraft } from "../../lib/drafts";
import type { Runner } from "../../shell/room";
import { ActionDialog } from "../../ui/Actions";
import { Field } from "../../ui/Form";
import type { Schedule } from "./types";

const WEIGHTS = {
  delay_minute: "A minute of delay",
  missed_connection: "A missed connection",
  cancellation: "A cancellation",
  spare: "A spare aircraft",
  swap: "A tail swap",
  reserve: "A reserve crew",
  ferry: "A ferry",
};

interface Props {
  sandboxId: string;
  schedule: Schedule;
  runner: Runner;
  onClose: () => void;
}

export function RulesDialog({ sandboxId, schedule, runner, onClose }: Props) {
  const { duty_limit, max_delay } = schedule.rules;
  const now = { ...schedule.weights, duty_limit, max_delay };
  const [typed, setTyped] = useDraft<Record<string, string>>("rules.typed", {});
  const field = (name: keyof typeof now, min: number, max: number) => ({
    type: "number",
    required: true,
    min,
    max,
    value: typed[name] ?? now[name],
    onChange: (text: string) => setTyped({ ...typed, [name]: text }),
  });
  const disrupted = schedule.disruptions.length > 0;

  async function save() {
    const values = Object.entries(typed).map(([name, text]) => [name, Number(text)] as const);
    await ask(sandboxId, "set_rules", Object.fromEntries(values));
    await refreshSandbox(sandboxId);
    if (disrupted) await runner.start.mutateAsync({ procedure: "review", arguments: {} });
  }

  return (
    <ActionDialog
      title="Weights and limits"
      action={disrupted ? "Save and plan again" : "Save"}
      draft="rules"
      act={save}
      onClose={onClose}
    >
      <p className="muted small">A plan's cost is the sum of these points. The cheapest is best.</p>
      <div className="field-pair">
        {Object.entries(WEIGHTS).map(([name, label]) => (
          <Field key={name} label={label} {...field(name as keyof typeof WEIGHTS, 0, 10_000)} />
        ))}
      </div>
      <div className="field-pair">
        <Field
          label="Duty limit, minutes"
          help="A placeholder, not a regulation."
          {...field("duty_limit", 120, 1440)}
        />
        <Field
          label="Delay limit, minutes"
          help="A later flight must be cancelled."
          {...field("max_delay", 30, 1440)}
        />
      </div>
    </ActionDialog>
  );
}
