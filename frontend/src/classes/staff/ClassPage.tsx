import "../classes.css";
import "./staff.css";

import { useQuery } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { Link } from "wouter";
import { SignedIn } from "../../account/SignedIn";
import { isGone } from "../../api/problem";
import { useSettled, useTitle } from "../../lib/hooks";
import { NotFoundPage } from "../../pages/NotFoundPage";
import { ActionButton, Opener } from "../../ui/Actions";
import { Icon } from "../../ui/Icon";
import { Tabs } from "../../ui/Page";
import { ErrorNotice, ErrorPage, Loading, StatePage } from "../../ui/States";
import { AssignmentsTab } from "../assignments/AssignmentsTab";
import { spaced } from "../codes";
import { useFeed } from "../useFeed";
import { BoardTab } from "./BoardTab";
import {
  boardQuery,
  changeClass,
  classQuery,
  refreshClass,
  teaches,
  type Board,
  type Class,
} from "./classes";
import { JoinCodeDialog } from "./JoinCode";
import { LmsTab } from "./LmsTab";
import { CodesTab } from "./PersonalLinks";
import { SeatsTab } from "./SeatsTab";
import { SetUpTab } from "./SetUpTab";
import { TeamsTab } from "./TeamsTab";

type News = { type: "board"; board: Board };

const SETTLE_MS = 300;

export default function ClassPage({ id, tab }: { id: string; tab?: string }) {
  return <SignedIn>{() => <Loaded id={id} tab={tab} />}</SignedIn>;
}

function Loaded({ id, tab }: { id: string; tab?: string }) {
  const { data, error, refetch } = useQuery(classQuery(id));
  useTitle(data?.name ?? "Class");
  if (isGone(error)) {
    return (
      <StatePage icon="people" title="There is no such class">
        <p className="muted">It was deleted, or you are not on its staff.</p>
        <Link href="/classes">My classes</Link>
      </StatePage>
    );
  }
  if (data) return <Lectern classroom={data} tab={tab} />;
  return error ? (
    <ErrorPage error={error} retry={refetch} />
  ) : (
    <Loading>Opening the class…</Loading>
  );
}

function useBoard(id: string) {
  const { queryKey } = boardQuery(id);
  const { data: board, error } = useQuery(boardQuery(id));
  const dropped = useFeed(`classes/${id}`, queryKey, (news: News) => news.board);
  // What the board hears of, other staff or a new learner may have changed elsewhere too.
  const joined = board?.seats.filter((seat) => seat.joined).length;
  const named = board?.seats.filter((seat) => seat.name).length;
  const news = [board?.orders, board?.paused, named, joined, isGone(error)].join();
  const settled = useSettled(news, SETTLE_MS);
  useEffect(() => void refreshClass(id), [id, settled]);
  return { board, error, dropped };
}

function Lectern({ classroom, tab = "" }: { classroom: Class; tab?: string }) {
  const { id, name, paused, scenarios } = classroom;
  const { board, error, dropped } = useBoard(id);
  const tabs = new Map<string, [title: string, content: ReactNode]>([
    ["", ["Board", board && <BoardTab classroom={classroom} board={board} />]],
    ["assignments", ["Assignments", <AssignmentsTab classroom={classroom} />]],
    ["seats", ["Seats", <SeatsTab classroom={classroom} />]],
    ["teams", ["Teams", <TeamsTab classroom={classroom} />]],
    ["lms", ["LMS", <LmsTab classroom={classroom} />]],
  ]);
  if (teaches(classroom)) tabs.set("set-up", ["Set up", <SetUpTab classroom={classroom} />]);
  // The codes have no tab, so that a stray click can't put them on the projector.
  const shown = tab === "codes" ? [tab, <CodesTab classroom={classroom} />] : tabs.get(tab);
  if (!shown) return <NotFoundPage />;

  return (
    <div className="page wide stack">
      <div className="page-heading">
        <div>
          <h1>{name}</h1>
          <p className="muted">
            {scenarios.map(({ title }) => title).join(" · ")}{" "}
            {paused && <span className="tag warn">Paused</span>}{" "}
            {dropped && (
              <span className="tag warn" role="status">
                <Icon name="spinner" />
                Reconnecting
              </span>
            )}
          </p>
        </div>
        <div className="row">
          {classroom.join_open ? (
            <span className="class-code">{spaced(classroom.join_code)}</span>
          ) : (
            <span className="tag warn">The code has expired</span>
          )}
          <Opener label="Show how to join" icon="frame">
            {(close) => <JoinCodeDialog classroom={classroom} board={board} onClose={close} />}
          </Opener>
          <ActionButton
            icon={paused ? "play" : "pause"}
            act={() => changeClass(id, { paused: !paused })}
          >
            {paused ? "Resume the class" : "Pause the class"}
          </ActionButton>
        </div>
      </div>
      <Tabs
        label="Class"
        tabs={[...tabs].map(([key, [title]]) => [`/classes/${id}${key && "/"}${key}`, title])}
      />
      <ErrorNotice error={error} />
      {shown[1] ?? (!error && <Loading>Reading the board…</Loading>)}
    </div>
  );
}
