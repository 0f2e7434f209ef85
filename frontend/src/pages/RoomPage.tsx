import { useQuery } from "@tanstack/react-query";
import { lazy } from "react";
import { Link, Redirect } from "wouter";
import { ApiError, isGone } from "../api/problem";
import { sandboxQuery, scenariosQuery } from "../api/queries";
import type { Sandbox, Scenario } from "../api/types";
import { roomOf, type RoomEntry } from "../rooms";
import { ResetButton } from "../shell/ResetButton";
import { useLiveRoom } from "../shell/useLiveRoom";
import { BusyButton } from "../ui/BusyButton";
import { ErrorNotice, ErrorPage, Loading, StatePage } from "../ui/States";
import { useLaunch } from "./launch";

const SeatedRoom = lazy(() => import("../classes/learner/SeatedRoom"));
const SeatGone = lazy(() => import("../classes/learner/SeatGone"));

export function RoomPage({ id }: { id: string }) {
  const scenarios = useQuery(scenariosQuery);
  const sandbox = useQuery(sandboxQuery(id));

  const seatId = sandbox.data?.seat_id;
  if (sandbox.data?.watching)
    return <Redirect replace href={`/classes/${sandbox.data.class_id}/seats/${seatId}`} />;
  if (isGone(sandbox.error))
    return seatId ? <SeatGone id={seatId} /> : <Gone scenario={sandbox.data?.scenario} />;
  if (sandbox.error instanceof ApiError && sandbox.error.code === "sandbox_lost") {
    return (
      <StatePage icon="alert" title="This sandbox needs a reset">
        <p className="muted">{sandbox.error.message}</p>
        <ResetButton id={id} />
      </StatePage>
    );
  }
  // A room outlasts a lost connection. If the server says that the graph is down, its figures go.
  const offline = sandbox.data && sandbox.error instanceof ApiError && sandbox.error.status === 0;
  const error = (offline ? null : sandbox.error) ?? (scenarios.data ? null : scenarios.error);
  if (error)
    return (
      <ErrorPage
        error={error}
        retry={() => Promise.all([sandbox.refetch(), scenarios.refetch()])}
      />
    );
  if (!sandbox.data || !scenarios.data) return <Loading>Opening your sandbox…</Loading>;

  const scenario = scenarios.data.find((each) => each.id === sandbox.data.scenario);
  const entry = roomOf(sandbox.data.scenario);
  if (!scenario) {
    return (
      <StatePage icon="info" title="This scenario isn't installed">
        <p className="muted">This site no longer offers “{sandbox.data.scenario}”.</p>
      </StatePage>
    );
  }
  const props = { entry, scenario, sandbox: sandbox.data };
  return seatId ? <SeatedRoom seatId={seatId} {...props} /> : <LiveRoom {...props} />;
}

function LiveRoom(props: { entry: RoomEntry; sandbox: Sandbox; scenario: Scenario }) {
  return <props.entry.Room room={useLiveRoom(props.sandbox, props.scenario)} />;
}

function Gone({ scenario }: { scenario: string | undefined }) {
  const launch = useLaunch();
  return (
    <StatePage icon="clock" title="This sandbox is gone">
      <p className="muted">
        It has expired or was deleted. If it is yours on another device, make a recovery link there,
        under My sandboxes. If it is a class's, you have been signed out: open it from your course,
        or with your seat's code.
      </p>
      <div className="row">
        {scenario ? (
          <BusyButton
            className="primary"
            busy={launch.isPending}
            onClick={() => launch.mutate({ scenario, reuse: false, headline: false })}
          >
            Open a fresh sandbox
          </BusyButton>
        ) : (
          <Link href="/" className="button primary">
            Start again
          </Link>
        )}
        <Link href="/sandboxes" className="button">
          My sandboxes
        </Link>
      </div>
      <ErrorNotice error={launch.error} />
    </StatePage>
  );
}
