import { Lifetime } from "./Lifetime";
import { ResetButton } from "./ResetButton";
import { refreshRun } from "./run/useRun";
import type { Room } from "./useRoom";

export function RoomHeader({ room, title }: { room: Room; title: string }) {
  function afterReset() {
    // A run that the reset cancelled has no socket left to say so.
    if (room.runs[0]) void refreshRun(room.runs[0].id);
    room.showRun(undefined);
    room.start.reset();
  }

  return (
    <div className="room-header">
      <div>
        <h1>{title}</h1>
        <Lifetime sandbox={room.sandbox} />
      </div>
      <ResetButton id={room.sandbox.id} running={room.busy} onReset={afterReset} />
    </div>
  );
}
