import "./network.css";

import { useMemo, useState } from "react";
import { useAnswer } from "../../shell/answers";
import { Caption } from "../../shell/Caption";
import { chosenPlan } from "../../shell/plans/PlansPanel";
import { Presets } from "../../shell/Presets";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { currentSteps, scriptResult } from "../../shell/run/kinds";
import { useStage } from "../../shell/useStage";
import { Board } from "./Board";
import { Desk, type Question } from "./Desk";
import { comparison, findings, nameRun, present } from "./report";
import { litBy, type Lit, type Outcome, type Picture, type Trial } from "./types";

const GUIDE = [
  "Pick a node or an edge to read its properties, and to fail it.",
  "Under Measure and change, find a path, a max flow or the weak points.",
  "Press Query to read the graph in Cypher, or to change it after a trial on a fork.",
];

const SUGGESTIONS = {
  incident: "The most critical link has failed. What does it cost, and how should we repair it?",
  question: "Which nodes are the most central, and is anything cut off?",
  analyst: "Which five nodes have the most edges?",
};

export default function NetworkRoom({ room }: RoomProps) {
  const { live, runner, run, stepOnShow } = room;
  const stage = useStage(room);
  const whole = room.world as Picture | undefined;

  // A question and a part of a large graph belong to one moment. A new run puts them away.
  const moment = live?.latest?.id;
  const [asked, setAsked] = useState<{ question?: Question; around?: string; moment?: string }>({});
  const { question, around } = asked.moment === moment && runner ? asked : ({} as typeof asked);
  const measured = useAnswer(live, question?.tool ?? "", question?.args, {
    enabled: question !== undefined,
  });
  const part = useAnswer<Picture>(live, "graph", { around }, { enabled: around !== undefined });
  const picture = (!stage.then && part.data) || (stage.world as Picture | undefined);

  const result = scriptResult(run) as Outcome | undefined;
  const plans = result && comparison(result, whole?.modelled_demand ?? false);
  const stepOf = (number?: number) => stage.steps.find((step) => step.number === number);
  const onShow = stepOf(stepOnShow);
  const tested = onShow ?? stepOf(plans && chosenPlan(room, plans)?.step);
  // A link or a recording has one picture, which has the approved repair already.
  const approved = !room.moment && room.decisions.find(({ state }) => state === "approved")?.step;
  const trial =
    tested?.tool === "try_repair" && tested.number !== approved
      ? (tested.answer?.data as Trial)
      : undefined;

  const found = live?.found;
  const queried = useMemo((): Lit | undefined => {
    if (!found || !picture) return undefined;
    const named = picture.nodes.filter(
      ({ id, name }) => found.names.has(id) || found.names.has(name),
    );
    return {
      nodes: found.nodes.length ? found.nodes : named.map(({ key }) => key),
      edges: found.edges,
    };
  }, [found, picture]);
  const lit = onShow ? litBy(onShow.answer) : (queried ?? litBy(measured.answer));

  return (
    <RoomFrame
      room={room}
      guide={GUIDE}
      suggestions={SUGGESTIONS}
      nameRun={nameRun}
      nameStep={({ tool, title, answer }) =>
        tool === "try_repair" && answer?.shape === "answered"
          ? `Test: add ${(answer.data as Trial).addition.title}`
          : title
      }
      findings={findings(currentSteps(run), result)}
      present={whole && present(whole)}
      comparison={plans}
      picture={
        picture && (
          <Board
            {...{ room, picture, lit, around }}
            then={stage.then}
            proposed={lit ? undefined : trial?.addition.edges}
            caption={<Caption room={room} stage={stage} />}
            notice={around && !part.data ? (part.answer?.summary ?? "Looking…") : undefined}
            onAround={(name) => setAsked({ question, moment, around: name || undefined })}
          />
        )
      }
      panels={
        live &&
        runner &&
        picture && (
          <Desk
            {...{ picture, runner, question }}
            sandboxId={live.sandbox.id}
            answer={measured.answer}
            error={measured.error}
            onAsk={(next) => {
              setAsked({ around, moment, question: next });
              live.showFound(undefined);
              room.selectStep(undefined);
            }}
          />
        )
      }
      welcome={
        runner && (
          <>
            <p className="muted">
              This copy is your own. Fail any node or edge, or start with one of these.
            </p>
            <Presets runner={runner} />
          </>
        )
      }
    />
  );
}
