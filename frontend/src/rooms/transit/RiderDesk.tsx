import { useMutation, useQuery } from "@tanstack/react-query";
import { ask } from "../../api/answers";
import { answerQuery } from "../../api/queries";
import type { RunSummary, Sandbox, Schemas } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { AnswerEvidence } from "../../shell/evidence/AnswerEvidence";
import { Cites } from "../../shell/evidence/Cites";
import { Disclosure } from "../../shell/evidence/DataView";
import type { Runner } from "../../shell/room";
import { ModelButton } from "../../shell/talk/ModelButton";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Form } from "../../ui/Form";
import { ErrorNotice, Loading } from "../../ui/States";
import { distinctName, type Atlas } from "./atlas";
import { StationFields } from "./StationFields";
import { EMPTY_DRAFT, nameOrId } from "./stretch";

interface Props {
  sandbox: Sandbox;
  atlas: Atlas;
}

interface DeskProps extends Props {
  runner: Runner;
  runs: RunSummary[];
}

/** The model's words for each rider, if it has worded them for the network as it stands. */
function worded(runs: RunSummary[], { revision }: Sandbox): Map<string, string> {
  const run = runs.find(
    (each) =>
      each.procedure === "advise_riders" &&
      each.result &&
      each.revision === revision &&
      !each.before_reset,
  );
  const told = (run?.result as Schemas["TransitAdvised"] | undefined)?.advisories ?? [];
  return new Map(told.filter(({ by }) => by === "model").map(({ rider, text }) => [rider, text]));
}

export function RiderDesk(props: DeskProps) {
  const { sandbox, atlas } = props;
  const { closures, steering } = atlas.network;
  return (
    <section className="transit-panel stack" aria-label="The rider desk">
      {closures.length > 0 && steering && <Advisories {...props} />}
      <Disclosure title="Plan a trip">
        <TripForm sandbox={sandbox} atlas={atlas} />
      </Disclosure>
    </section>
  );
}

function Advisories({ sandbox, atlas, runner, runs }: DeskProps) {
  const desk = useQuery(answerQuery(sandbox.id, "rider_desk", sandbox.revision, false));
  if (desk.error) return <ErrorNotice error={desk.error} retry={desk.refetch} />;
  if (!desk.data) return <Loading>The rider desk is finding routes…</Loading>;
  const { advisories, access } = desk.data.data as Schemas["TransitRiderDesk"];
  const words = worded(runs, sandbox);
  return (
    <>
      <h2 className="eyebrow">The rider desk</h2>
      <p className="small">{desk.data.summary}</p>
      {advisories.some(({ itinerary }) => itinerary) && (
        <ModelButton runner={runner} procedure="advise_riders">
          Have the model word them
        </ModelButton>
      )}
      <ul className="advisories small" aria-label="Advisories">
        {advisories.map(({ rider, from, to, step_free, steered, itinerary, text }) => (
          <li key={rider}>
            <strong>{rider}</strong> {step_free && <span className="tag">Step-free</span>}{" "}
            {steered && <span className="tag good">Steered</span>}{" "}
            {words.has(rider) && <span className="tag">In the model's words</span>}{" "}
            {!itinerary && <span className="tag bad">No route</span>}
            <p className="muted">
              {distinctName(atlas, from)} to {distinctName(atlas, to)}
            </p>
            <p>{words.get(rider) ?? text}</p>
          </li>
        ))}
      </ul>
      <Cites answer={desk.data} />
      {advisories.some(({ step_free }) => step_free) && <p className="muted small">{access}</p>}
      <AnswerEvidence tool="rider_desk" args={{}} answer={desk.data} />
    </>
  );
}

function TripForm({ sandbox, atlas }: Props) {
  const [draft, setDraft] = useDraft("trip.ends", EMPTY_DRAFT);
  const [stepFree, setStepFree] = useDraft("trip.stepFree", false);
  const plan = useMutation({
    mutationFn: async () => {
      if (!draft.from.text.trim() || !draft.to.text.trim()) throw new Error("Name both stations.");
      const args = { from: nameOrId(draft.from), to: nameOrId(draft.to), step_free: stepFree };
      return { args, answer: await ask(sandbox.id, "plan_trip", args) };
    },
  });
  const found = plan.data?.answer.revision === sandbox.revision ? plan.data : undefined;
  const trip = found?.answer.data as Schemas["TransitTrip"] | undefined;
  return (
    <div className="stack">
      <Form className="stack" submits={plan}>
        <StationFields
          atlas={atlas}
          draft={draft}
          onChange={setDraft}
          labels={["Start", "Destination"]}
        />
        <Check checked={stepFree} onChange={setStepFree}>
          Step-free, as for a wheelchair
        </Check>
        <BusyButton type="submit" busy={plan.isPending}>
          Find the route
        </BusyButton>
      </Form>
      <ErrorNotice error={plan.error} />
      {found && (
        <>
          <p role="status">{found.answer.summary}</p>
          <Cites answer={found.answer} />
          {trip?.step_free && <p className="muted small">{trip.access}</p>}
          <AnswerEvidence tool="plan_trip" {...found} />
        </>
      )}
    </div>
  );
}
