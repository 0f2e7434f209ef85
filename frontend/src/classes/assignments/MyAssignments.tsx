import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLocation, useSearch } from "wouter";
import { api, body } from "../../api/client";
import { isOutage } from "../../api/problem";
import { queryClient, refreshSandbox, withId } from "../../api/queries";
import type { Sandbox } from "../../api/types";
import { serverNow } from "../../lib/clock";
import { formatNumber } from "../../lib/format";
import type { Room } from "../../shell/room";
import { ActionButton, ConfirmButton } from "../../ui/Actions";
import { ErrorNotice } from "../../ui/States";
import type { Seat } from "../learner/seats";
import { AssignmentWork } from "./AssignmentWork";
import { termsOf } from "./Attempts";
import { at, type MyAssignment } from "./queries";

const MINE = "/api/v1/seats/{id}/assignments";
const RETRY_MS = 5000;
const LONGEST_WAIT_MS = 3_600_000;

/** Nobody announces that a time has come, or that an attempt whose request was lost is marked. */
function untilChange(listed: MyAssignment[] = []): number | false {
  const attempts = listed.flatMap(({ tasks }) => tasks.flatMap((task) => task.attempts));
  if (attempts.some(({ state }) => state === "waiting")) return RETRY_MS;
  const waits = listed
    .map((each) => (each.open ? !each.closed && each.closes_at : each.opens_at))
    .flatMap((time) => (time ? [Math.max(Date.parse(time) - serverNow(), 0) + 1000] : []));
  return waits.length > 0 && Math.min(...waits, LONGEST_WAIT_MS);
}

interface Props {
  seat: Seat;
  sandbox: Sandbox;
  room: Room;
}

/** What is due, or the assignment that the address names. */
export function MyAssignments({ seat, sandbox, room }: Props) {
  const [, navigate] = useLocation();
  const picked = new URLSearchParams(useSearch()).get("assignment");
  const list = useQuery({
    queryKey: ["my-assignments", seat.id, seat.news],
    queryFn: () => body(api.GET(MINE, withId(seat.id))),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (isOutage(state.error) ? RETRY_MS : untilChange(state.data)),
  });
  const shown = list.data?.find(
    ({ id, open, scenario, dataset, in_team }) =>
      id === picked &&
      open &&
      scenario === sandbox.scenario &&
      dataset === sandbox.dataset &&
      in_team === (sandbox.team !== null),
  );

  async function open(assignment: string, start: boolean) {
    const request = { ...at({ id: seat.id, assignment }), body: { start } };
    const { id } = await body(api.POST(`${MINE}/{assignment}/sandbox`, request));
    if (start) room.live?.onReplaced();
    await refreshSandbox(id);
    navigate(`/sandboxes/${id}?assignment=${assignment}`, { replace: start });
  }

  async function send(task: string, response: Record<string, unknown>) {
    const request = { ...at({ id: seat.id, assignment: picked ?? "", task }), body: response };
    try {
      return await body(api.POST(`${MINE}/{assignment}/tasks/{task}/attempts`, request));
    } finally {
      // It may have been stored though its reply was lost.
      await queryClient.invalidateQueries({ queryKey: ["my-assignments", seat.id] });
    }
  }

  if (!list.data?.length && !list.error) return null;
  return (
    <section className="exercises assignments stack" aria-label="Assignments">
      <h2>{shown?.title ?? "Assignments"}</h2>
      <ErrorNotice error={list.error} retry={list.refetch} />
      {shown ? (
        <>
          <p className="muted small">
            {formatNumber(shown.score)} of {shown.points} points. {termsOf(shown)}{" "}
            <button className="link" onClick={() => navigate(`/sandboxes/${sandbox.id}`)}>
              All assignments
            </button>
          </p>
          {shown.start && (
            <div className="row">
              <p className="muted small">It begins from this: {shown.start}</p>
              <ConfirmButton
                label="Go to the starting point"
                className="compact"
                title="Go to the starting point?"
                action="Go there"
                act={() => open(shown.id, true)}
              >
                <p>
                  This resets {shown.in_team ? "your team's" : "your"} sandbox. Scores stay, and you
                  can undo it.
                </p>
              </ConfirmButton>
            </div>
          )}
          <AssignmentWork key={shown.id} assignment={shown} room={room} send={send} />
        </>
      ) : (
        <ul className="entries">
          {list.data?.map((each) => (
            <li key={each.id}>
              <p>
                <strong>{each.title}</strong>
                <small>
                  {formatNumber(each.score)} of {each.points} points. {termsOf(each)}{" "}
                  {each.teams && (each.in_team ? "With your team." : "You have no team yet.")}
                </small>
              </p>
              {each.open && (
                <ActionButton
                  className="compact"
                  aria-label={`Open ${each.title}`}
                  act={() => open(each.id, false)}
                >
                  Open
                </ActionButton>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
