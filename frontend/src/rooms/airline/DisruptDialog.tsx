import { useMemo } from "react";
import { useDraft } from "../../lib/drafts";
import { Presets } from "../../shell/Presets";
import type { Runner } from "../../shell/room";
import { ActionDialog } from "../../ui/Actions";
import { Choice, Field } from "../../ui/Form";
import { idOf, unknown, namedFlights, NameField, type Named } from "./NameField";
import type { Disruption, Schedule } from "./types";

type Kind = Disruption["kind"];

const KINDS: [Kind, string][] = [
  ["airport", "Close an airport"],
  ["aircraft", "Take an aircraft out of service"],
  ["flight", "Hold a flight"],
];
const LABELS = { airport: "Airport", aircraft: "Aircraft", flight: "Flight" };

function targets({ airports, aircraft, flights }: Schedule, kind: Kind): Named[] {
  if (kind === "airport") return airports.map(({ code, name }) => ({ id: code, about: name }));
  if (kind === "flight")
    return namedFlights(flights.filter(({ status }) => status === "scheduled"));
  return aircraft.map(({ id, starts_at }) => ({ id, about: `starts at ${starts_at}` }));
}

interface Props {
  schedule: Schedule;
  runner: Runner;
  flight?: string;
  onClose: () => void;
}

export function DisruptDialog({ schedule, runner, flight, onClose }: Props) {
  const draft = `disrupt ${flight ?? ""}`;
  const [kind, setKind] = useDraft<Kind>(`${draft}.kind`, flight ? "flight" : "airport");
  const [typed, setTarget] = useDraft(`${draft}.target`, flight ?? "");
  const [start, setStart] = useDraft(`${draft}.start`, "");
  const [minutes, setMinutes] = useDraft(`${draft}.minutes`, "90");
  const among = useMemo(() => targets(schedule, kind), [schedule, kind]);

  function run() {
    const target = idOf(among, typed);
    if (!target) throw unknown(kind, typed);
    return runner.start.mutateAsync({
      procedure: "contain",
      arguments: { kind, target, start: start.trim() || null, minutes: Number(minutes) },
    });
  }

  return (
    <ActionDialog
      title="Disrupt the day"
      action="Disrupt and run"
      draft={draft}
      act={run}
      onClose={onClose}
    >
      <Choice
        label="What happens"
        value={kind}
        options={KINDS}
        onChange={(next) => {
          setKind(next);
          setTarget("");
        }}
      />
      <NameField label={LABELS[kind]} among={among} text={typed} onChange={setTarget} />
      <div className="field-pair">
        <Field
          label="From"
          placeholder="06:00"
          pattern=" *([0-3]?[0-9]|4[0-7]):[0-5][0-9] *"
          title="Hours and minutes, such as 06:00"
          help={`${schedule.clock}. If blank, its first movement.`}
          value={start}
          onChange={setStart}
        />
        <Field
          label="Minutes"
          type="number"
          required
          min={1}
          max={1440}
          value={minutes}
          onChange={setMinutes}
        />
      </div>
      {!flight && (
        <div
          className="stack"
          onClick={({ target }) => (target as Element).closest("button") && onClose()}
        >
          <p className="muted small">Or add one of these:</p>
          <Presets runner={runner} brief />
        </div>
      )}
    </ActionDialog>
  );
}
