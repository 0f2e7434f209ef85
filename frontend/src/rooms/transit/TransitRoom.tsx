import "./transit.css";

import { useMemo } from "react";
import { hasData } from "../../api/answers";
import type { RunSummary } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { Caption } from "../../shell/Caption";
import { NamerContext, type Namer } from "../../shell/evidence/DataView";
import { goTo, showStep } from "../../shell/evidence/showStep";
import { chosenPlan } from "../../shell/plans/PlansPanel";
import { Presets } from "../../shell/Presets";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { currentSteps, scriptResult } from "../../shell/run/kinds";
import { isActive } from "../../shell/run/progress";
import { isUnmeasured, usePresent } from "../../shell/usePresent";
import { useStage } from "../../shell/useStage";
import { buildAtlas, nameField, type Atlas } from "./atlas";
import { Closures } from "./Closures";
import { isStretch, withDraft, withShuttle } from "./drafts";
import { TransitMap } from "./map/TransitMap";
import { Planning } from "./Planning";
import { comparison, retest } from "./plans";
import { Ranking } from "./Ranking";
import { findings, nameParts, present, rankingFindings } from "./report";
import { RiderDesk } from "./RiderDesk";
import { ServiceForm } from "./ServiceForm";
import { ShuttleForm } from "./ShuttleForm";
import { buildScene, withFound } from "./scene";
import { EMPTY_DRAFT, endAt, nameStretches, pickStation, resolve, type Draft } from "./stretch";
import { StretchForm } from "./StretchForm";
import {
  lastOf,
  typedSteps,
  type ClosureResult,
  type Incident,
  type LegRequest,
  type Network,
  type ImprovementResult,
  type Parts,
  type RankingResult,
} from "./types";

interface FormState {
  draft: Draft;
  open: boolean;
  /** Set while a shuttle is being drawn: the legs that are done. */
  legs?: LegRequest[];
  /** Set while more trains or a new link are being chosen. */
  adding?: boolean;
}

const WITH_PLANS = ["closure", "review", "improve"];

const GUIDE = [
  "Under Close a stretch, pick two stations to shut the track between them.",
  "Each figure opens the step that produced it, with its rows and its query.",
  "Compare the plans under the map, and approve one or reject it.",
];

const SUGGESTIONS = {
  incident: "The L is shut between Bedford Av and 1 Av. Who is hit, and what should we do?",
  question: "What is closed now, and where do its riders go?",
  analyst: "Which five stations have the most connections?",
};

function nameRun(atlas: Atlas | undefined, run: RunSummary): string {
  if (run.procedure === "advise_riders") return "Advice for the riders";
  if (run.procedure === "rank_closures") return "Every closure, ranked";
  const own = run.arguments as Parts;
  if (own.legs?.length) return `Your shuttle: ${nameParts(atlas, own).join(", ")}`;
  if (own.trains?.length || own.new_links?.length)
    return `Your plan: ${nameParts(atlas, own).join(", ")}`;
  if (run.procedure === "improve") return "Ways to improve the network";
  // Its figures cover all that was closed, and not only what it closed itself.
  const { closures = [] } = (run.result ?? {}) as Partial<ClosureResult>;
  if (closures.length) return nameStretches(atlas, closures);
  if (run.procedure === "review") return "A review of the closures";
  const incident = run.arguments as Incident;
  return nameStretches(atlas, [incident, ...(incident.also ?? [])]);
}

const draftOf = ({ stations }: Atlas, { from, to }: { from: string; to: string }): Draft => ({
  from: endAt(stations.get(from)!),
  to: endAt(stations.get(to)!),
});

export default function TransitRoom({ room }: RoomProps) {
  const { runner } = room;
  const network = room.world as Network | undefined;
  const atlas = useMemo(() => network && buildAtlas(network), [network]);
  const namer = useMemo<Namer>(
    () => (field, value) => atlas && nameField(atlas, field, value),
    [atlas],
  );

  // The form belongs to one moment: starting a run, or a reset, puts it away. An agent's
  // runs are all one moment.
  const moment = (room.live?.agentLeads ? "agent" : room.live?.latest?.id) ?? "";
  const [form, setForm] = useDraft<(FormState & { moment: string }) | undefined>(
    "stretch.form",
    undefined,
  );
  if (form && runner && !room.loading && form.moment !== moment) setForm(undefined);
  const { draft, open, legs, adding }: FormState =
    runner && form?.moment === moment
      ? form
      : { draft: EMPTY_DRAFT, open: !moment && !room.loading };
  const edit = (next: Draft) =>
    runner && setForm({ moment, draft: next, open: true, legs, adding });
  const resolved = useMemo(() => atlas && resolve(atlas, draft), [atlas, draft]);

  const procedure = room.run?.procedure ?? "";
  const ranking = (procedure === "rank_closures" ? scriptResult(room.run) : undefined) as
    RankingResult | undefined;
  const result = (WITH_PLANS.includes(procedure) ? scriptResult(room.run) : undefined) as
    ClosureResult | ImprovementResult | undefined;
  const plans = result && comparison(atlas, result, retest(room, network, result));
  const planStep = plans && chosenPlan(room, plans)?.step;
  const approvedStep = room.decisions.find(({ state }) => state === "approved")?.step;
  const sandbox = room.live?.sandbox;
  const running = room.run !== undefined && isActive(room.run);

  const stage = useStage(room);
  const { steps, then } = stage;
  const staged = stage.world as Network | undefined;
  const drawn = useMemo(
    () => (staged && staged !== network ? buildAtlas(staged) : atlas),
    [staged, network, atlas],
  );
  const { stepOnShow } = room;
  const found = room.live?.found;
  const unmeasured = isUnmeasured(room) && network?.closures.length;
  const now = usePresent(room, unmeasured ? ["where_they_go"] : []).steps;
  const detours = then ? undefined : lastOf(typedSteps(now), "where_they_go")?.data;
  const scene = useMemo(() => {
    if (!drawn || !resolved) return undefined;
    const selection = { step: stepOnShow, planStep, approvedStep, running, detours };
    const shown = buildScene(drawn, typedSteps(steps), selection);
    if (then) return shown;
    if (found && !legs && !adding)
      return withDraft(drawn, withFound(drawn, shown, found), resolved);
    return legs || adding
      ? withShuttle(drawn, shown, draft, legs ?? [])
      : withDraft(drawn, shown, resolved);
  }, [
    drawn,
    resolved,
    draft,
    legs,
    adding,
    steps,
    then,
    stepOnShow,
    planStep,
    approvedStep,
    running,
    detours,
    found,
  ]);

  const answered = currentSteps(room.run).filter(({ answer }) => hasData(answer));
  return (
    <NamerContext value={namer}>
      <RoomFrame
        room={room}
        suggestions={SUGGESTIONS}
        nameRun={(run: RunSummary) => nameRun(atlas, run)}
        nameStep={({ tool, title, arguments: args }) =>
          tool === "try_plan" ? `Test: ${nameParts(atlas, args).join(", ")}` : title
        }
        findings={ranking ? rankingFindings(ranking) : findings(typedSteps(answered), result)}
        dock={
          atlas &&
          ranking && (
            <Ranking
              outdated={Boolean(room.outdated)}
              atlas={atlas}
              result={ranking}
              onStep={(step) => showStep(room, step)}
              onPick={
                runner &&
                ((section) => {
                  setForm({ moment, draft: draftOf(atlas, section), open: true });
                  goTo("picture");
                })
              }
            />
          )
        }
        inReport={atlas && ranking && <Ranking atlas={atlas} result={ranking} />}
        present={atlas && present(atlas)}
        comparison={plans}
        panels={
          atlas &&
          sandbox &&
          runner && (
            <>
              <Closures
                sandboxId={sandbox.id}
                atlas={atlas}
                runner={runner}
                onDraw={() => {
                  setForm({ moment, draft: EMPTY_DRAFT, open: true, legs: [] });
                  goTo("picture");
                }}
              />
              <Planning
                sandboxId={sandbox.id}
                atlas={atlas}
                runner={runner}
                onImprove={() => {
                  setForm({ moment, draft: EMPTY_DRAFT, open: true, adding: true });
                  goTo("picture");
                }}
              />
              <RiderDesk {...{ sandbox, atlas, runner }} runs={room.live?.runs ?? []} />
            </>
          )
        }
        picture={
          atlas &&
          drawn &&
          scene && (
            <>
              <TransitMap
                atlas={drawn}
                scene={scene}
                picking={
                  legs || adding
                    ? !draft.to.id
                    : Boolean(draft.from.text || draft.to.text) &&
                      !(resolved && isStretch(resolved))
                }
                onStation={(station) => edit(pickStation(draft, station))}
                onSegment={(segment) => edit(draftOf(atlas, segment))}
              />
              <Caption room={room} stage={stage} />
            </>
          )
        }
        controls={
          atlas &&
          resolved &&
          runner &&
          (adding ? (
            <ServiceForm
              {...{ runner, atlas, draft }}
              onChange={edit}
              onClose={() => setForm({ moment, draft: EMPTY_DRAFT, open: false })}
            />
          ) : legs ? (
            <ShuttleForm
              runner={runner}
              atlas={atlas}
              draft={draft}
              legs={legs}
              onChange={(next, done) => setForm({ moment, draft: next, open: true, legs: done })}
              onClose={() => setForm({ moment, draft: EMPTY_DRAFT, open: false })}
            />
          ) : (
            <StretchForm
              runner={runner}
              presets={room.run !== undefined}
              atlas={atlas}
              open={open}
              draft={draft}
              resolved={resolved}
              onChange={edit}
              onToggle={() => setForm({ moment, draft, open: !open })}
            />
          ))
        }
        guide={GUIDE}
        welcome={
          runner && (
            <>
              <p className="muted">
                This copy is your own. Close any stretch on the map, or start with one of these.
              </p>
              <Presets runner={runner} />
            </>
          )
        }
      />
    </NamerContext>
  );
}
