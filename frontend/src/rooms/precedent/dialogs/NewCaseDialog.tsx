import { useMutation } from "@tanstack/react-query";
import { useId } from "react";
import { discardDraft, useDraft } from "../../../lib/drafts";
import { clock, humanize } from "../../../lib/format";
import { write } from "../../../shell/answers";
import { BusyButton } from "../../../ui/BusyButton";
import { Dialog } from "../../../ui/Dialog";
import { Choice, Field } from "../../../ui/Form";
import { ErrorNotice } from "../../../ui/States";
import type { CaseFile, Need, Picture } from "../types";
import { LONGEST_DELAY, nameFlight } from "../words";
import { minutesOf, newCase, newFlight, type Draft, type PartyDraft } from "./draft";
import { Prose } from "../../../ui/Prose";
import { Rows } from "./Rows";

const NEEDS: Need[] = ["unaccompanied minor", "reduced mobility", "medical"];
const DAYS: [string, string][] = [
  ["0", "Same day"],
  ["1", "Next day"],
];
const CODE = { pattern: "\\s*[A-Za-z0-9\\-]{2,12}\\s*", title: "2 to 12 letters or digits" };
const LABEL = { required: true, maxLength: 60 };
const number = (min: number, max: number) => ({ type: "number", required: true, min, max });

const FORM = "new case";
const NOON = "12:00";

interface Props {
  sandbox: string;
  picture: Picture;
  onOpened: (id: string) => void;
  onClose: () => void;
}

export function NewCaseDialog({ sandbox, picture, onOpened, onClose }: Props) {
  const causes = useId();
  const reachable = (due: string) =>
    picture.flights.filter(({ departs }) => departs >= minutesOf(due) + picture.transfer);
  const freshParty = (due: string): PartyDraft => ({
    size: "2",
    booked: reachable(due)[0]?.id ?? "",
    need: "",
  });
  const [draft, setDraft] = useDraft<Draft>(`${FORM}.all`, {
    flight: "",
    cause: "",
    report: "",
    due: NOON,
    delay: "90",
    passengers: "150",
    parties: picture.flights.length ? [freshParty(NOON)] : [],
    flights: [],
  });
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const field = (name: Exclude<keyof Draft, "parties" | "flights">) => ({
    value: draft[name],
    onChange: (text: string) => change({ [name]: text }),
  });

  const entered = draft.flights.map(newFlight).filter(({ id }) => id);
  const known = [...entered, ...picture.flights].filter(
    ({ id }, index, all) => all.findIndex((each) => each.id === id) === index,
  );
  const tooEarly = ({ departs }: { departs: number }) =>
    departs < minutesOf(draft.due) + picture.transfer;
  // Only the visitor changes a booking. With one flight in all, there is nothing to choose.
  const flightOf = ({ booked }: Pick<PartyDraft, "booked">) =>
    known.find(({ id }) => id === booked) ?? (known.length === 1 ? known[0] : undefined);
  const parties = draft.parties.map((party) => ({ ...party, booked: flightOf(party)?.id ?? "" }));

  function faultOf(party: PartyDraft): string | undefined {
    const flight = flightOf(party);
    if (!flight) return known.length ? "Choose its flight." : "Add its onward flight below.";
    if (!tooEarly(flight)) return undefined;
    return `${flight.id} leaves at ${clock(flight.departs)}, too soon to connect from a flight due at ${draft.due}.`;
  }

  const open = useMutation({
    async mutationFn() {
      for (const [index, fault] of parties.map(faultOf).entries())
        if (fault) throw new Error(`Party ${index + 1}: ${fault}`);
      return write(sandbox, "open_case", newCase({ ...draft, parties }));
    },
    onSuccess({ data }) {
      discardDraft(FORM);
      onOpened((data as CaseFile).case.id);
    },
  });

  function cancel() {
    discardDraft(FORM);
    onClose();
  }

  return (
    <Dialog
      wide
      title="Enter a disruption"
      onSubmit={open.isPending ? undefined : open.mutate}
      onClose={onClose}
      footer={
        <>
          <button type="button" className="button" onClick={cancel}>
            Cancel
          </button>
          <BusyButton type="submit" className="primary" busy={open.isPending}>
            Open the case
          </BusyButton>
        </>
      }
    >
      <div className="case-fields">
        <Field label="Late flight" placeholder="ZZ4100" {...LABEL} {...field("flight")} />
        <Field label="Cause" placeholder="weather" list={causes} {...LABEL} {...field("cause")} />
        <Field label="Due at" type="time" required {...field("due")} />
        <Field label="Delay, min" {...number(0, LONGEST_DELAY)} {...field("delay")} />
        <Field label="On board" {...number(0, 900)} {...field("passengers")} />
      </div>
      <datalist id={causes}>
        {Object.keys(picture.causes).map((cause) => (
          <option key={cause} value={cause} />
        ))}
      </datalist>
      <Prose
        label="What the station says"
        help="Precedents are found by these words, so say what is going on."
        {...field("report")}
      />
      <Rows
        legend="Connecting passengers"
        noun="party"
        rows={parties}
        most={40}
        fresh={freshParty(draft.due)}
        onChange={(rows) => change({ parties: rows })}
      >
        {({ size, booked, need }, set) => (
          <>
            <Field label="Size" {...number(1, 9)} value={size} onChange={(size) => set({ size })} />
            <Choice
              label="Booked on"
              value={booked}
              options={
                [
                  ...(booked
                    ? []
                    : [["", known.length ? "Choose a flight" : "Add a flight below"]]),
                  ...known
                    .filter((flight) => flight.id === booked || !tooEarly(flight))
                    .map((flight) => [
                      flight.id,
                      `${tooEarly(flight) ? "Leaves too soon: " : ""}${nameFlight(flight)}`,
                    ]),
                ] as [string, string][]
              }
              onChange={(booked) => set({ booked })}
            />
            <Choice<Need | "">
              label="Priority"
              value={need}
              options={[
                ["", "None"],
                ...NEEDS.map((each): [Need, string] => [each, humanize(each)]),
              ]}
              onChange={(need) => set({ need })}
            />
          </>
        )}
      </Rows>
      <Rows
        legend="Onward flights that the desk doesn't have yet"
        noun="flight"
        rows={draft.flights}
        most={100}
        fresh={{ id: "", destination: "", departs: "15:00", day: "0", seats: "10" }}
        onChange={(flights) => change({ flights })}
      >
        {(flight, set) => {
          const part = (name: keyof typeof flight) => ({
            value: flight[name],
            onChange: (text: string) => set({ [name]: text }),
          });
          return (
            <>
              <Field label="Number" required {...CODE} {...part("id")} />
              <Field label="To" required {...CODE} {...part("destination")} />
              <Field label="Departs" type="time" required {...part("departs")} />
              <Choice label="Day" options={DAYS} {...part("day")} />
              <Field label="Free seats" {...number(0, 900)} {...part("seats")} />
            </>
          );
        }}
      </Rows>
      <ErrorNotice error={open.error} />
    </Dialog>
  );
}
