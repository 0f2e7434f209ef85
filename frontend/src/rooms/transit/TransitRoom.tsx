import "./transit.css";

import { useMemo, useState } from "react";
import type { RunSummary } from "../../api/types";
import { plural } from "../../lib/format";
import { Caption } from "../../shell/Caption";
import { NamerContext, type Namer } from "../../shell/evidence/DataView";
import { chosenPlan } from "../../shell/plans/PlansPanel";
import { Presets } from "../../shell/Presets";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { buildAtlas, nameField, type Atlas } from "./atlas";
import { TransitMap } from "./map/TransitMap";
import { comparison, findings, nameLegs } from "./report";
import { buildScene, markLinks, type Scene } from "./scene";
import {
  EMPTY_DRAFT,
  endAt,
  nameStretch,
  pickStation,
  previewLinks,
  resolve,
  type Draft,
  type Resolved,
} from "./stretch";
import { StretchForm } from "./StretchForm";
import {
  typedSteps,
  type ClosureResult,
  type Network,
  type PlanRequest,
  type Stretch,
} from "./types";

const isStretch = ({ from, to, offered }: Resolved) => Boolean(from && to && offered.length);

function withDraft(atlas: Atlas, scene: Scene, draft: Resolved): Scene {
  const ends = new Set([draft.from ?? [], draft.to ?? []].flat());
  return {
    ...scene,
    frame: isStretch(draft) ? [...ends] : scene.frame,
    links: [...scene.links, ...markLinks(atlas, "picked", previewLinks(atlas, draft))],
    stations: [
      ...scene.stations,
      ...[...ends].map((station) => ({ kind: "end" as const, station })),
    ],
  };
}

export default function TransitRoom({ room }: RoomProps) {
  const { runner } = room;
  const network = room.world as Network | undefined;
  const atlas = useMemo(() => network && buildAtlas(network), [network]);
  const namer = useMemo<Namer>(
    () => (field, value) => atlas && nameField(atlas, field, value),
    [atlas],
  );

  // The form belongs to one moment: starting a run, or a reset, puts it away.
  const moment = room.live?.latest?.id ?? "";
  const [form, setForm] = useState<{ moment: string; draft: Draft; open: boolean }>();
  const { draft, open } =
    runner && form?.moment === moment
      ? form
      : { draft: EMPTY_DRAFT, open: !moment && !room.loading };
  const edit = (next: Draft) => runner && setForm({ moment, draft: next, open: true });
  const resolved = useMemo(() => atlas && resolve(atlas, draft), [atlas, draft]);

  const result = (room.run?.result ?? undefined) as ClosureResult | undefined;
  const plans = result && comparison(atlas, result);
  const planStep = plans && chosenPlan(room, plans)?.step;
  const approvedStep = room.decisions.find(({ state }) => state === "approved")?.step;
  const { steps, stepOnShow } = room;
  const scene = useMemo(
    () =>
      atlas &&
      resolved &&
      withDraft(
        atlas,
        buildScene(atlas, typedSteps(steps), { step: stepOnShow, planStep, approvedStep }),
        resolved,
      ),
    [atlas, resolved, steps, stepOnShow, planStep, approvedStep],
  );

  const answered = room.run?.steps.filter(({ answer }) => answer?.shape === "answered") ?? [];
  return (
    <NamerContext value={namer}>
      <RoomFrame
        room={room}
        nameRun={(run: RunSummary) => nameStretch(atlas, run.arguments as Stretch)}
        nameStep={({ tool, title, arguments: args }) =>
          tool === "try_plan"
            ? `Test: ${nameLegs(atlas, (args as PlanRequest).legs ?? []).join(", ")}`
            : title
        }
        findings={findings(typedSteps(answered), result)}
        comparison={plans}
        picture={
          atlas &&
          scene && (
            <>
              <TransitMap
                atlas={atlas}
                scene={scene}
                picking={
                  Boolean(draft.from.text || draft.to.text) && !(resolved && isStretch(resolved))
                }
                onStation={(station) => edit(pickStation(draft, station))}
                onSegment={({ from, to }) =>
                  edit({
                    from: endAt(atlas.stations.get(from)!),
                    to: endAt(atlas.stations.get(to)!),
                  })
                }
              />
              <Caption room={room} />
            </>
          )
        }
        controls={
          atlas &&
          resolved &&
          runner && (
            <StretchForm
              runner={runner}
              presets={room.run !== undefined}
              atlas={atlas}
              open={open}
              draft={draft}
              resolved={resolved}
              onChange={edit}
              onToggle={() => setForm({ moment, draft: EMPTY_DRAFT, open: !open })}
            />
          )
        }
        welcome={
          <>
            <h2>
              {network?.closures.length
                ? `${plural(network.closures.length, "stretch is", "stretches are")} closed`
                : "Every line is running"}
            </h2>
            {runner && (
              <>
                <p className="muted">
                  This copy is your own. Close any stretch on the map, or start with one of these.
                </p>
                <Presets runner={runner} />
              </>
            )}
          </>
        }
      />
    </NamerContext>
  );
}
