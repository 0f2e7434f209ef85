import "./rescue.css";
import "./dock/dock.css";

import { useState } from "react";
import { flushSync } from "react-dom";
import type { RunSummary } from "../../api/types";
import { plural } from "../../lib/format";
import { goTo } from "../../shell/evidence/showStep";
import type { RoomProps } from "../../shell/room";
import { RoomFrame } from "../../shell/RoomFrame";
import { isFreeform, isLed } from "../../shell/run/kinds";
import { useRunChoice } from "../../shell/run/useRunChoice";
import { tabId, Tabs, type Pane } from "../../shell/tabs/Tabs";
import { Icon } from "../../ui/Icon";
import { deskOf } from "./desk";
import { Approvals } from "./dock/Approvals";
import { Drills } from "./dock/Drills";
import { Lessons } from "./dock/Lessons";
import { Reports } from "./dock/Reports";
import { Rewind, useKnown } from "./dock/Rewind";
import { Roster } from "./dock/Roster";
import { isStory, Story } from "./dock/Story";
import { useDeciding } from "./dock/useDeciding";
import { WhyDialog } from "./dock/Why";
import { focusOf, minuteOf } from "./map/focus";
import { SiteCard } from "./map/SiteCard";
import { findings, nameRun, present, waitsOf } from "./report";
import { resend } from "./resend";
import { Stage } from "./Stage";
import { TabletPane } from "./tablet/TabletPane";
import { useTablet } from "./tablet/useTablet";
import { useUnsentReport } from "./tablet/useUnsentReport";
import type { Picture } from "./types";

type Tab = "Story" | "Decisions" | "Reports" | "Board" | "Rewind" | "Tablet" | "Drills" | "Lessons";

const GUIDE = [
  "Follow the Story tab, one step at a time.",
  "Then play a team on the tablet: go offline, file a report and sync it later.",
  "Pick a worksite on the map to see what is known about it, and who said so.",
];

const SUGGESTIONS = {
  question: "Which worksites are the most urgent, and does each have a team?",
  analyst: "How many worksites are there in each triage category?",
};

const tabOf = (run: RunSummary): Tab =>
  isStory(run) ? "Story" : run.procedure === "review" ? "Decisions" : "Drills";

export default function RescueRoom({ room }: RoomProps) {
  const { live, run } = room;
  const picture = room.world as Picture | undefined;
  const desk = deskOf(room);
  const deciding = useDeciding(room);
  const tablet = useTablet(live?.sandbox, picture, useUnsentReport(room, picture));
  const [whyOf, setWhyOf] = useState<string>();
  const [rewound, rewind] = useState<number>();

  // Each procedure opens the desk that shows it. A model may start one in the middle of its run.
  const cue = run && !isFreeform(run) ? `${run.id} ${run.procedure}` : undefined;
  const [tab = "Story", setTab] = useRunChoice(room, cue, run && tabOf(run));
  const [pick = {}, setPick] = useRunChoice<{ id?: string; sought?: string }>(room, cue, {});

  const now = picture?.clock.minute ?? 0;
  // A step on show takes the map back to its minute, as the rewind does.
  const rewinding = live !== undefined && tab === "Rewind";
  // Between an agent's calls, the clock may have been moved by others.
  const timed = room.steps.filter(
    ({ number }) => !run || !isLed(run) || number === room.stepOnShow,
  );
  const wanted = rewinding ? rewound : run && minuteOf(timed, room.stepOnShow);
  const minute = wanted !== undefined && wanted < now ? wanted : undefined;
  const known = useKnown(room, minute, rewinding || minute !== undefined);
  const knownThen =
    minute !== undefined && known.data && known.data.minute < now ? known.data : undefined;

  function choose(name: Tab) {
    setTab(name);
    setPick({});
  }
  function open(name: Tab) {
    flushSync(() => choose(name));
    goTo(tabId(name));
  }
  const links = {
    onWhy: live && setWhyOf,
    onSeek(id: string) {
      setPick({ id, sought: id });
      goTo("picture");
    },
  };
  function onRewind(to: number) {
    rewind(to);
    open("Rewind");
  }

  function panesOf(picture: Picture): Pane<Tab>[] {
    const { clock } = picture;
    const panes: (Pane<Tab> | undefined | false)[] = [
      { name: "Story", content: <Story {...{ room, deciding }} onRewind={live && onRewind} /> },
      {
        name: "Decisions",
        waiting: waitsOf(picture).length,
        content: <Approvals {...{ room, picture, deciding, ...links }} />,
      },
      { name: "Reports", content: <Reports {...{ live, picture, ...links }} /> },
      { name: "Board", content: <Roster {...{ live, picture, ...links }} /> },
      live && {
        name: "Rewind",
        content: (
          <Rewind
            {...{ live, picture, known, ...links }}
            minute={minute ?? now}
            onMinute={rewind}
          />
        ),
      },
      desk &&
        tablet && {
          name: "Tablet",
          waiting: tablet.waiting,
          content: <TabletPane {...{ tablet, picture, ...links }} />,
        },
      (desk !== undefined || (run && cue !== undefined && tabOf(run) === "Drills")) && {
        name: "Drills",
        content: <Drills {...{ room, desk, ...links }} />,
      },
      live &&
        desk && { name: "Lessons", content: <Lessons {...{ live, desk }} ended={clock.ended} /> },
    ];
    return panes.filter((pane) => !!pane);
  }

  // The card describes the present.
  const site = knownThen ? undefined : picture?.worksites.find(({ id }) => id === pick.id);
  const card = picture && site && (
    <SiteCard
      {...{ picture, site }}
      room={room.live}
      onClose={() => {
        setPick({ sought: pick.sought });
        goTo("picture", "nearest");
      }}
    >
      {desk && tablet && (
        <button
          className="button compact"
          onClick={() => {
            tablet.chooseWorksite(site.id);
            open("Tablet");
          }}
        >
          Open on the tablet
        </button>
      )}
    </SiteCard>
  );
  const waits = picture ? waitsOf(picture) : [];
  const waiting = waits.length;
  const asking = run?.procedure === "late_message" && deciding.open.length > 0;
  const call = desk && waiting > 0 && !knownThen && (
    <button
      className="button compact district-call"
      onClick={() => open(asking ? "Story" : "Decisions")}
    >
      <Icon name="alert" />
      {plural(waiting, "decision waits", "decisions wait")}
    </button>
  );

  function focus(): string[] {
    const names = live?.found?.names;
    const teams = picture?.teams.filter(({ id }) => names?.has(id)).map(({ at }) => at);
    const found = picture?.worksites.filter(({ id }) => names?.has(id) || teams?.includes(id));
    if (found?.length) return found.map(({ id }) => id);
    if (tab === "Tablet" && desk && tablet) return [tablet.worksite];
    if (tab === "Decisions" && waiting) return waits.map(({ worksite }) => worksite);
    const step = room.steps.find(({ number }) => number === room.stepOnShow);
    return live?.shown?.before_reset ? [] : focusOf(run, step);
  }

  return (
    <>
      <RoomFrame
        room={room}
        suggestions={SUGGESTIONS}
        nameRun={nameRun}
        nameStep={({ title }) => title}
        findings={findings(run)}
        present={picture && present(picture)}
        afterCrash={resend}
        picture={
          picture && (
            <Stage
              {...{ room, picture }}
              known={knownThen}
              focus={focus()}
              picked={pick.id}
              sought={pick.sought}
              onPick={(id) => setPick({ ...pick, id })}
              onPresent={() => {
                rewind(undefined);
                room.selectStep(undefined);
                goTo("picture", "nearest");
              }}
            >
              {call}
              {card}
            </Stage>
          )
        }
        dock={
          picture && (
            <Tabs
              label="Coordination"
              className="dock"
              panes={panesOf(picture)}
              chosen={tab}
              onChoose={choose}
            />
          )
        }
        guide={GUIDE}
        welcome={
          picture && (
            <>
              <h2>
                {plural(picture.worksites.length, "worksite")},{" "}
                {plural(picture.teams.length, "team")}, one shared memory
              </h2>
              {desk && (
                <p className="muted">
                  This copy is your own. Start with the story, play a team on the tablet, or try to
                  break the memory with a drill.
                </p>
              )}
            </>
          )
        }
      />
      {live && whyOf && (
        <WhyDialog live={live} report={whyOf} onClose={() => setWhyOf(undefined)} />
      )}
    </>
  );
}
