import "./precedent.css";
import "./dock/dock.css";
import "./dialogs/dialogs.css";

import { useState } from "react";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { isFreeform } from "../../shell/run/kinds";
import { useRunChoice } from "../../shell/run/useRunChoice";
import { Tabs, type Pane } from "../../shell/tabs/Tabs";
import { OpenerContext } from "./Chips";
import { Dialogs, type Asking } from "./dialogs/Dialogs";
import { Passengers } from "./dock/Passengers";
import { Precedents } from "./dock/Precedents";
import { Proposals } from "./dock/Proposals";
import { WhatChanged } from "./dock/WhatChanged";
import { Memory } from "./Memory";
import { Queue } from "./Queue";
import { findings, nameRun, present } from "./report";
import { Stage } from "./Stage";
import { caseOf, resultOf, type Picture } from "./types";
import { useCase } from "./useCase";

type Tab = "Proposals" | "Passengers" | "Precedents" | "What moved";

const GUIDE = [
  "Pick an open case, and have the desk recall similar ones.",
  "Each proposal cites the precedents behind it, which you can open.",
  "Approve, edit or reject each one, then close the case so that the desk learns from it.",
];

const SUGGESTIONS = {
  question: "Take the first open case. What worked in cases like it?",
  analyst: "How many cases does the desk hold, by cause?",
};

/** The tab that shows what a step found. */
const TAB_OF_TOOL: Partial<Record<string, Tab>> = {
  case: "Passengers",
  recall: "Precedents",
  propose: "Proposals",
  close_case: "Proposals",
  what_changed: "What moved",
};

export default function PrecedentRoom({ room }: RoomProps) {
  const { live, run, runner } = room;
  const picture = room.world as Picture | undefined;
  const [lit, light] = useState<number>();
  const [asking, ask] = useState<Asking>();

  // Each run, and each step that is opened, brings up its case and the tab that shows it.
  const opened = run && isFreeform(run) ? room.stepOnShow : room.selectedStep;
  const tool = run?.steps.find(({ number }) => number === opened)?.tool;
  const cue = run && [run.id, run.procedure, caseOf(run), tool].join();
  const [picked, pick] = useRunChoice(room, cue, caseOf(run));
  const [tab, setTab] = useRunChoice<Tab>(
    room,
    cue,
    TAB_OF_TOOL[tool ?? ""] ?? (run?.procedure === "close" ? "What moved" : "Proposals"),
  );

  const cases = picture ? [...picture.queue, ...picture.closed] : [];
  // A query brings up the first of its cases, once.
  const [queried, setQueried] = useState(live?.found);
  if (live?.found !== queried) {
    setQueried(live?.found);
    pick(cases.find((each) => live?.found?.names.has(each.id))?.id ?? picked);
  }
  const heading = cases.find((each) => each.id === picked) ?? cases[0];
  const id = heading?.id;
  const inHand = useCase(room, id);
  const { file, proposals, handling } = inHand;
  const recalled = [
    ...(handling?.precedents ?? []),
    ...(resultOf(run, "close")?.changed.before ?? []),
    ...(resultOf(run, "close")?.changed.after ?? []),
  ];

  const onNew = runner && (() => ask({ about: "new" }));
  const unread = (!id || !live) && (
    <p className="case-empty">
      {id ? `This run didn't read the passengers of ${id}.` : "There is no case to show."}
    </p>
  );
  const panes: Pane<Tab>[] = [
    {
      name: "Proposals",
      waiting: runner && proposals.filter(({ state }) => state === "open").length,
      content: !file ? (
        unread
      ) : (
        <Proposals
          key={id}
          {...{ room, file, inHand }}
          saving={asking?.about === "amend"}
          onLight={light}
          onClose={() => ask({ about: "close", file })}
          onEdit={(proposal) => ask({ about: "amend", file, proposal })}
          onReject={(proposal) => ask({ about: "reject", proposal })}
        />
      ),
    },
    {
      name: "Passengers",
      content: file ? <Passengers file={file} answer={inHand.read.answer} /> : unread,
    },
    {
      name: "Precedents",
      content: (
        <Precedents
          key={id}
          {...{ room, id }}
          onCompare={(first, second) => ask({ about: "compare", first, second })}
        />
      ),
    },
    { name: "What moved", content: <WhatChanged key={id} {...{ room, id }} /> },
  ];

  function opener(cited: string) {
    const known = recalled.find((each) => each.id === cited);
    return live || known ? () => ask({ about: "case", id: cited, recalled: known }) : undefined;
  }

  return (
    <OpenerContext value={opener}>
      <RoomFrame
        room={room}
        suggestions={SUGGESTIONS}
        needsReason
        nameRun={nameRun}
        nameStep={({ title }) => title}
        findings={findings(run)}
        present={picture && present(picture)}
        picture={
          picture && (
            <Stage
              {...{ room, picture, heading, inHand, lit, onNew }}
              onClose={runner && file && (() => ask({ about: "close", file }))}
              queue={
                <Queue
                  picture={picture}
                  found={live?.found?.names}
                  chosen={id}
                  onChoose={pick}
                  onNew={onNew}
                />
              }
            />
          )
        }
        dock={
          picture && (
            <Tabs
              label="The desk"
              className="case-dock"
              panes={panes}
              chosen={tab ?? (id ? "Proposals" : "Precedents")}
              onChoose={setTab}
            />
          )
        }
        panels={picture && <Memory {...{ room, picture }} />}
        guide={GUIDE}
        welcome={
          picture && (
            <>
              {runner && (
                <p className="muted">
                  This desk is your own. {picture.open ? "Pick a case" : "Enter a disruption"}, then
                  recall and propose. Whatever you approve, edit or reject changes what it recalls
                  next.
                </p>
              )}
            </>
          )
        }
      />
      {picture && asking && (
        <Dialogs {...{ room, picture, asking }} inHand={id} onAsk={ask} onOpened={pick} />
      )}
    </OpenerContext>
  );
}
