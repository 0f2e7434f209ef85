import { useMutation } from "@tanstack/react-query";
import { ask } from "../../api/answers";
import { refreshSandbox } from "../../api/queries";
import { discardDraft, useDraft } from "../../lib/drafts";
import { BusyButton } from "../../ui/BusyButton";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Form";
import { ErrorNotice } from "../../ui/States";
import type { Assumed } from "./types";

const DRAFT = "transit.assumptions";

const FIELDS: [name: keyof Assumed, label: string, least: number, most: number][] = [
  ["stranded_minutes", "Minutes that a stranded rider loses", 0, 1440],
  ["crowding_minutes", "Minutes lost on a link over capacity", 0, 60],
  ["max_bridge_meters", "Metres between a shuttle's stops, at most", 100, 100_000],
  ["bus_kmh", "Bus speed in a straight line, in km/h", 5, 100],
  ["track_trains", "Trains an hour that a track can take", 1, 120],
  ["hour_value", "Worth of an hour of a rider's time", 0, 10 ** 7],
  ["bus_cost", "Cost of a bus for an hour", 0, 10 ** 8],
  ["train_cost", "Cost of a train for an hour", 0, 10 ** 8],
];

interface Props {
  sandboxId: string;
  assumed: Assumed;
  onClose: () => void;
}

export function AssumptionsDialog({ sandboxId, assumed, onClose }: Props) {
  const [typed, setTyped] = useDraft<Record<string, string>>(DRAFT, {});
  function discard() {
    discardDraft(DRAFT);
    onClose();
  }
  const save = useMutation({
    mutationFn: async () => {
      const changes = Object.entries(typed).map(([name, text]) => [name, Number(text)] as const);
      await ask(sandboxId, "set_assumptions", Object.fromEntries(changes));
      await refreshSandbox(sandboxId);
    },
    onSuccess: discard,
  });
  return (
    <Dialog
      title="Assumptions"
      wide
      onClose={onClose}
      onSubmit={() => !save.isPending && save.mutate()}
      footer={
        <>
          <BusyButton type="submit" className="primary" busy={save.isPending}>
            Use these
          </BusyButton>
          <button type="button" className="button quiet" onClick={discard}>
            Cancel
          </button>
        </>
      }
    >
      <p className="muted small">
        They hold for this sandbox, and a change is an event on its timeline. The three rates are
        placeholders, in any one currency. A shuttle that is running keeps its speed.
      </p>
      <div className="assumptions">
        {FIELDS.map(([name, label, min, max]) => (
          <Field
            key={name}
            {...{ label, min, max }}
            type="number"
            required
            value={typed[name] ?? assumed[name]}
            onChange={(text) => setTyped({ ...typed, [name]: text })}
          />
        ))}
      </div>
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
