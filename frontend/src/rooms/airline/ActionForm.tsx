import { useMemo } from "react";
import { useDraft } from "../../lib/drafts";
import { ActionDialog } from "../../ui/Actions";
import { Choice } from "../../ui/Form";
import { buildDay, buildRows, type Day } from "./day";
import { idOf, unknown, namedFlights, NameField, type Named } from "./NameField";
import type { Action, Schedule } from "./types";

type Kind = Action["kind"];

const KINDS: Record<Kind, { words: string; help: string; using?: string }> = {
  cancel: {
    words: "Cancel it",
    help: "Cancel the way back too, or ferry the aircraft: otherwise it is left in the wrong city.",
  },
  spare: {
    words: "Give it a spare aircraft",
    help: "The spare flies the rest of this aircraft's day. One at another airport needs a ferry.",
    using: "Spare aircraft",
  },
  swap: {
    words: "Swap tails with another flight",
    help: "The two aircraft exchange the rest of their days.",
    using: "Other flight",
  },
  reserve: {
    words: "Give it a reserve crew",
    help: "The reserve flies the rest of this crew's day.",
    using: "Reserve crew",
  },
  ferry: {
    words: "Ferry its aircraft to it",
    help: "The aircraft flies empty from wherever the earlier actions leave it.",
  },
};

/** Those that are likely to fit come first. */
function candidates(day: Day, kind: Kind, id: string): Named[] {
  const flight = day.flights.get(id);
  if (kind === "swap") {
    const apart = (departs: number) => Math.abs(departs - (flight?.departs ?? 0));
    const others = [...day.flights.values()].filter(
      ({ origin, tail, status }) =>
        status === "scheduled" && origin === flight?.origin && tail !== flight.tail,
    );
    return namedFlights(others.sort((a, b) => apart(a.departs) - apart(b.departs)));
  }
  return buildRows(day, kind === "spare" ? "aircraft" : "crew")
    .filter(({ standby, flights }) => standby && !flights.length)
    .sort((a, b) => Number(b.standby === flight?.origin) - Number(a.standby === flight?.origin))
    .map(({ id, standby }) => ({ id, about: `at ${standby}` }));
}

interface Props {
  schedule: Schedule;
  flight?: string;
  onAdd: (action: Action) => void;
  onClose: () => void;
}

export function ActionForm({ schedule, onAdd, onClose, ...given }: Props) {
  const day = useMemo(() => buildDay(schedule), [schedule]);
  const draft = `action ${given.flight ?? ""}`;
  const [kind, setKind] = useDraft<Kind>(`${draft}.kind`, "cancel");
  const [flight, setFlight] = useDraft(`${draft}.flight`, given.flight ?? "");
  const [using, setUsing] = useDraft(`${draft}.using`, "");
  const chosen = KINDS[kind];

  function add() {
    const flights = namedFlights(day.flights.values());
    const id = idOf(flights, flight);
    if (!id) throw unknown("flight", flight);
    if (day.flights.get(id)?.status !== "scheduled") throw new Error(`${id} is cancelled already.`);
    const standby = kind === "spare" ? schedule.aircraft : schedule.crews;
    const among = kind === "swap" ? flights : standby.map((each) => ({ id: each.id, about: "" }));
    const other = chosen.using ? idOf(among, using) : null;
    if (other === undefined) throw unknown(chosen.using!.toLowerCase(), using);
    onAdd({ kind, flight: id, using: other });
    return Promise.resolve();
  }

  return (
    <ActionDialog title="Add to your plan" action="Add" draft={draft} act={add} onClose={onClose}>
      <NameField
        label="Flight"
        among={namedFlights(day.flights.values())}
        text={flight}
        onChange={setFlight}
      />
      <Choice
        label="Action"
        value={kind}
        options={Object.entries(KINDS).map(([each, { words }]) => [each as Kind, words])}
        onChange={(next) => {
          setKind(next);
          setUsing(KINDS[next].using ? (candidates(day, next, flight)[0]?.id ?? "") : "");
        }}
      />
      {chosen.using && (
        <NameField
          label={chosen.using}
          among={candidates(day, kind, flight)}
          text={using}
          onChange={setUsing}
        />
      )}
      <p className="muted small">{chosen.help}</p>
    </ActionDialog>
  );
}
