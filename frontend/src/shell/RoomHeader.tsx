import { Link } from "wouter";
import { ConsoleButton } from "../console/ConsoleButton";
import { Lifetime } from "./Lifetime";
import { ResetButton } from "./ResetButton";
import type { Room } from "./room";

export function RoomHeader({ room: { title, live, runner, paused } }: { room: Room }) {
  return (
    <div className="room-header">
      <h1>
        {title} {live?.sandbox.imported && <span className="tag warn">Imported</span>}
      </h1>
      {live && <Lifetime sandbox={live.sandbox} />}
      {live && (
        <div className="room-ways">
          {live.scenario.remembers && (
            <Link href={`/sandboxes/${live.sandbox.id}/memory`} className="button quiet compact">
              Memory
            </Link>
          )}
          <ConsoleButton key={live.sandbox.id} live={live} changeable={runner !== undefined} />
        </div>
      )}
      {live && (
        <div inert={live.timeline.past || paused}>
          <ResetButton
            id={live.sandbox.id}
            undoSeconds={live.sandbox.undo_seconds}
            running={live.runner.busy}
            onReset={live.onReplaced}
          />
        </div>
      )}
    </div>
  );
}
