import "./airline.css";

import { useMemo, useState } from "react";
import type { RunSummary } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { plural } from "../../lib/format";
import { Caption } from "../../shell/Caption";
import { goTo } from "../../shell/evidence/showStep";
import { chosenPlan } from "../../shell/plans/PlansPanel";
import { Presets } from "../../shell/Presets";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { currentSteps, scriptResult } from "../../shell/run/kinds";
import { useStage } from "../../shell/useStage";
import { BusyButton } from "../../ui/BusyButton";
import { ActionForm } from "./ActionForm";
import { Board } from "./Board";
import { ChainPanel } from "./ChainPanel";
import { buildDay } from "./day";
import { Desk } from "./Desk";
import { DisruptDialog } from "./DisruptDialog";
import { OwnPlan } from "./OwnPlan";
import { comparison, findings, isTested, present } from "./report";
import { dataOf, type Action, type Containment, type Incident, type Schedule } from "./types";
import { nameIncident, nameWindows } from "./words";

const GUIDE = [
  "Press Disrupt to hold a flight, ground an aircraft or close an airport.",
  "Pick a late flight on the chart to follow its delay back to the cause.",
  "Compare the recovery plans under the chart, and approve one or reject it.",
];

const SUGGESTIONS = {
  incident: "Fog shuts ORD from 06:00 to 08:00. What is the cheapest way to save the day?",
  question: "Which flights are late, and why?",
  analyst: "Which five airports have the most departures?",
};

function nameRun({ procedure, arguments: sent, result }: RunSummary): string {
  // Its figures cover every disruption, and not only those that it made itself.
  const { disruptions = [] } = (result ?? {}) as Partial<Containment>;
  if (procedure === "contain")
    return disruptions.length > 1 ? nameWindows(disruptions) : nameIncident(sent as Incident);
  const { actions = [] } = sent as { actions?: Action[] };
  return actions.length
    ? `Your plan of ${plural(actions.length, "action")}`
    : "A review of the day";
}

export default function AirlineRoom({ room }: RoomProps) {
  const { runner, run, stepOnShow, chosenDecision } = room;
  const stage = useStage(room);
  const staged = stage.world as Schedule | undefined;
  const schedule = room.world as Schedule | undefined;
  const sandbox = room.live?.sandbox;
  const [picked, select] = useState<string>();
  const [dialog, setDialog] = useState<{ of: "disruption" | "action"; flight?: string }>();
  const [own, setOwn] = useDraft<Action[]>("plan.actions", []);
  // Choosing a plan draws it, until the visitor asks for the day without it.
  const [hidden, hide] = useState<string>();

  const result = scriptResult(run) as Containment | undefined;
  const plans = result && comparison(room, result, own);
  const chosen = plans && chosenPlan(room, plans);
  const rank = result?.plans.findIndex(({ step }) => step === chosen?.step) ?? -1;
  const stepOf = (number?: number) => stage.steps.find((step) => step.number === number);
  // A tested plan fits only the day that it was tested on.
  const fitting = (number?: number) => {
    const adoption = dataOf(stepOf(number), "try_plan")?.adoption;
    return adoption?.version === staged?.version ? adoption : undefined;
  };
  const drawsPlan = chosenDecision !== undefined && chosenDecision !== hidden;
  const plan = fitting(stepOnShow ?? (drawsPlan ? chosen?.step : undefined));
  const base = useMemo(() => staged && buildDay(staged), [staged]);
  const day = useMemo(() => (plan && staged ? buildDay(staged, plan) : base), [staged, plan, base]);
  const drawnRank = result?.plans.findIndex(({ step }) => plan && step === stepOnShow) ?? -1;

  const onShow = stepOf(stepOnShow);
  const flight = day?.flights.get(picked ?? dataOf(onShow, "why_late")?.flight ?? "");
  const onSelect = (id: string | undefined) => {
    select(id);
    if (!id && onShow?.tool === "why_late") room.selectStep(undefined);
  };
  const show = (id: string) => {
    select(id);
    goTo("picture");
  };
  const cascade = ({ disrupt: "start", blast_radius: "spread" } as const)[onShow?.tool ?? ""];

  const tools = (
    <>
      {runner && (
        <BusyButton
          className="compact"
          icon="bolt"
          busy={runner.busy}
          onClick={() => setDialog({ of: "disruption" })}
        >
          Disrupt
        </BusyButton>
      )}
      {chosen && !stage.then && fitting(chosen.step) && (
        <div className="switch" role="group" aria-label="What is drawn">
          <button
            aria-pressed={!plan}
            onClick={() => {
              hide(chosenDecision);
              if (stepOnShow !== undefined) room.selectStep(undefined);
            }}
          >
            Before
          </button>
          <button
            aria-pressed={plan !== undefined}
            onClick={() => {
              hide(undefined);
              room.chooseDecision(chosen.decisionId);
            }}
          >
            With plan {(drawnRank < 0 ? rank : drawnRank) + 1}
          </button>
        </div>
      )}
    </>
  );
  const aside = day && flight && (
    <ChainPanel {...{ day, flight, onSelect }}>
      {runner && !stage.then && base?.flights.get(flight.id)?.status === "scheduled" && (
        <div className="row" inert={runner.busy}>
          <button
            className="button compact"
            onClick={() => setDialog({ of: "disruption", flight: flight.id })}
          >
            Hold it
          </button>
          <button
            className="button compact"
            onClick={() => setDialog({ of: "action", flight: flight.id })}
          >
            Add to my plan
          </button>
        </div>
      )}
    </ChainPanel>
  );
  const close = () => setDialog(undefined);

  return (
    <>
      <RoomFrame
        room={room}
        suggestions={SUGGESTIONS}
        nameRun={nameRun}
        nameStep={({ title }) => title}
        findings={findings(currentSteps(run), result, schedule?.generated ?? "")}
        present={schedule && present(schedule)}
        comparison={plans}
        picture={
          day &&
          base && (
            <Board
              {...{ day, base, cascade, onSelect, tools, aside }}
              selected={flight?.id}
              glancing={!picked}
              found={room.live?.found?.names}
              caption={<Caption room={room} stage={stage} />}
            />
          )
        }
        panels={
          schedule &&
          sandbox &&
          runner && (
            <>
              <OwnPlan
                runner={runner}
                actions={own}
                untested={room.outdated || !result || !isTested(result, own)}
                inView={result?.plans[rank] && { ...result.plans[rank], name: `plan ${rank + 1}` }}
                onChange={setOwn}
                onSelect={show}
                onAdd={() => setDialog({ of: "action", flight: picked })}
              />
              <Desk {...{ sandbox, schedule, runner }} onSelect={show} />
            </>
          )
        }
        guide={GUIDE}
        welcome={
          runner && (
            <>
              <p className="muted">
                This copy is your own. Disrupt any flight, aircraft or airport, or start with one of
                these.
              </p>
              <Presets runner={runner} />
            </>
          )
        }
      />
      {runner && schedule && dialog?.of === "disruption" && (
        <DisruptDialog {...{ schedule, runner }} flight={dialog.flight} onClose={close} />
      )}
      {runner && schedule && dialog?.of === "action" && (
        <ActionForm
          schedule={schedule}
          flight={dialog.flight}
          onAdd={(action) => setOwn([...own, action])}
          onClose={close}
        />
      )}
    </>
  );
}
