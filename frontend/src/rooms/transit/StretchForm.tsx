import { useRef, useState, type FormEvent, type KeyboardEvent } from "react";
import { useDraft } from "../../lib/drafts";
import { Presets } from "../../shell/Presets";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { Choice } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import type { Atlas } from "./atlas";
import { Bullets } from "./Bullets";
import { StationFields } from "./StationFields";
import { EMPTY_DRAFT, nameStretch, type Draft, type Resolved } from "./stretch";
import { TakeBack } from "./TakeBack";
import type { Disruption } from "./types";

const SERVICES: [string, string][] = [
  ["0", "None"],
  ["25", "A quarter"],
  ["50", "Half"],
  ["75", "Three quarters"],
];

interface Props {
  runner: Runner;
  /** The room's welcome has them where there is no run. */
  presets: boolean;
  atlas: Atlas;
  open: boolean;
  draft: Draft;
  resolved: Resolved;
  onToggle: () => void;
  onChange: (draft: Draft) => void;
}

function objection({ from, to, offered, routes }: Resolved): string | undefined {
  if (from && from === to) return "Pick two different stations.";
  if (!offered.length) return "No line runs between these two stations. Pick two on one line.";
  return routes.length ? undefined : "Tick at least one line.";
}

export function StretchForm({
  runner,
  presets,
  atlas,
  open,
  draft,
  resolved,
  onToggle,
  onChange,
}: Props) {
  const [refused, setRefused] = useState<Draft>();
  const [service, setService] = useDraft("stretch.service", "0");
  const [earlier, setEarlier] = useDraft<Disruption[]>("stretch.earlier", []);
  const toggle = useRef<HTMLButtonElement>(null);
  const { offered, routes } = resolved;
  const started = Boolean(draft.from.text || draft.to.text);
  const complete = Boolean(draft.from.text && draft.to.text);
  const problem = (refused === draft || !offered.length) && objection(resolved);

  const stretch: Disruption = {
    routes,
    from: resolved.from ?? draft.from.text.trim(),
    to: resolved.to ?? draft.to.text.trim(),
    service: Number(service) || undefined,
  };

  function submit(event: FormEvent) {
    event.preventDefault();
    if (runner.busy) return;
    const [first, ...also] = earlier.length && !started ? earlier : [...earlier, stretch];
    if ((started || !earlier.length) && objection(resolved)) return setRefused(draft);
    runner.start.mutate(
      { procedure: "closure", arguments: { ...first, also: also.length ? also : undefined } },
      { onSuccess: () => setEarlier([]) },
    );
  }

  function addAnother() {
    if (objection(resolved)) return setRefused(draft);
    setEarlier([...earlier, stretch]);
    onChange(EMPTY_DRAFT);
  }

  function clear() {
    setEarlier([]);
    onChange(EMPTY_DRAFT);
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key !== "Escape") return;
    toggle.current?.focus();
    onToggle();
  }

  return (
    <section className="stretch" aria-labelledby="stretch-toggle" data-open={open}>
      <button
        ref={toggle}
        id="stretch-toggle"
        className="stretch-toggle"
        aria-expanded={open}
        onClick={onToggle}
      >
        <Icon name="stop" />
        Close a stretch
        <Icon name="chevron" />
      </button>
      {open && (
        <form className="stack" onSubmit={submit} onKeyDown={onKeyDown}>
          <p className="muted small" aria-live="polite">
            {draft.from.id && !draft.to.text
              ? "Now pick the station at the other end."
              : "Pick two stations on the map, or type their names."}
          </p>
          {earlier.length > 0 && (
            <ul className="small" aria-label="Also to close">
              {earlier.map((each, index) => (
                <li key={index}>
                  <TakeBack
                    label={nameStretch(atlas, each)}
                    onRemove={() => setEarlier(earlier.toSpliced(index, 1))}
                  />
                </li>
              ))}
            </ul>
          )}
          <StationFields atlas={atlas} draft={draft} onChange={onChange} />
          {complete && offered.length > 0 && (
            <fieldset className="field">
              <legend>Lines to close</legend>
              <div className="stretch-lines">
                {offered.map((id) => (
                  <label key={id} title={atlas.routes.get(id)?.name}>
                    <input
                      type="checkbox"
                      checked={routes.includes(id)}
                      onChange={({ target }) =>
                        onChange({
                          ...draft,
                          routes: target.checked
                            ? [...routes, id]
                            : routes.filter((other) => other !== id),
                        })
                      }
                    />
                    <Bullets atlas={atlas} routes={[id]} />
                  </label>
                ))}
              </div>
            </fieldset>
          )}
          {complete && (
            <Choice
              label="Trains that still run"
              value={service}
              options={SERVICES}
              onChange={setService}
            />
          )}
          {problem && (
            <p className="stretch-problem small" role="alert">
              {problem}
            </p>
          )}
          <div className="row">
            <BusyButton type="submit" className="primary" busy={runner.busy}>
              {runner.busy
                ? "A run is going"
                : service === "0"
                  ? "Close it and run"
                  : "Cut it and run"}
            </BusyButton>
            {(started || earlier.length > 0) && (
              <button type="button" className="button quiet" onClick={clear}>
                Clear
              </button>
            )}
          </div>
          {complete && (
            <button type="button" className="button quiet compact" onClick={addAnother}>
              <Icon name="plus" />
              Add another stretch first
            </button>
          )}
          {presets && !started && !earlier.length && <Presets runner={runner} brief />}
        </form>
      )}
    </section>
  );
}
