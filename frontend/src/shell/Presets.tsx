import { Icon } from "../ui/Icon";
import type { Room } from "./useRoom";

/** The scenario's ready-made incidents, each one click from running. */
export function Presets({ room, brief = false }: { room: Room; brief?: boolean }) {
  return (
    <ul className="presets" aria-label="Presets">
      {room.scenario.procedures.flatMap((procedure) =>
        procedure.presets.map((preset) => (
          <li key={`${procedure.name} ${preset.id}`}>
            <button
              type="button"
              aria-disabled={room.busy}
              onClick={() => {
                if (!room.busy)
                  room.start.mutate({ procedure: procedure.name, arguments: preset.arguments });
              }}
            >
              <span>
                {preset.title} {!brief && <small className="muted">{preset.description}</small>}
              </span>
              <Icon name="arrow" />
            </button>
          </li>
        )),
      )}
    </ul>
  );
}
