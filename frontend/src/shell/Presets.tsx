import { Icon } from "../ui/Icon";
import type { Runner } from "./room";

/** The scenario's ready-made incidents, each one click from running. */
export function Presets({ runner, brief = false }: { runner: Runner; brief?: boolean }) {
  return (
    <ul className="presets" aria-label="Presets">
      {runner.procedures.flatMap((procedure) =>
        procedure.presets.map((preset) => (
          <li key={`${procedure.name} ${preset.id}`}>
            <button
              type="button"
              aria-disabled={runner.busy}
              onClick={() => {
                if (!runner.busy)
                  runner.start.mutate({ procedure: procedure.name, arguments: preset.arguments });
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
