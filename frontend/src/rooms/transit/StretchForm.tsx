import { useRef, useState, type FormEvent, type KeyboardEvent } from "react";
import { Presets } from "../../shell/Presets";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { Combobox } from "../../ui/Combobox";
import { Icon } from "../../ui/Icon";
import type { Atlas } from "./atlas";
import { Bullets } from "./Bullets";
import { EMPTY_DRAFT, endAt, suggest, type Draft, type Resolved } from "./stretch";
import type { Stretch } from "./types";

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
  const toggle = useRef<HTMLButtonElement>(null);
  const { offered, routes } = resolved;
  const started = Boolean(draft.from.text || draft.to.text);
  const complete = Boolean(draft.from.text && draft.to.text);
  const problem = (refused === draft || !offered.length) && objection(resolved);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (runner.busy) return;
    if (objection(resolved)) return setRefused(draft);
    const stretch: Stretch = {
      routes,
      from: resolved.from ?? draft.from.text.trim(),
      to: resolved.to ?? draft.to.text.trim(),
    };
    runner.start.mutate({ procedure: "closure", arguments: stretch });
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key !== "Escape") return;
    toggle.current?.focus();
    onToggle();
  }

  const field = (end: "from" | "to", label: string) => (
    <Combobox
      label={label}
      placeholder="Station name"
      text={draft[end].text}
      options={
        draft[end].id ? [] : suggest(atlas, draft[end].text, draft[end === "from" ? "to" : "from"])
      }
      render={(station) => (
        <>
          {station.name} <Bullets atlas={atlas} routes={station.routes} />
        </>
      )}
      onType={(text) => onChange({ ...draft, [end]: { text }, routes: undefined })}
      onPick={(station) => onChange({ ...draft, [end]: endAt(station), routes: undefined })}
    />
  );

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
          {field("from", "From")}
          {field("to", "To")}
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
          {problem && (
            <p className="stretch-problem small" role="alert">
              {problem}
            </p>
          )}
          <div className="row">
            <BusyButton type="submit" className="primary" busy={runner.busy}>
              {runner.busy ? "A run is going" : "Close it and run"}
            </BusyButton>
            {started && (
              <button type="button" className="button quiet" onClick={() => onChange(EMPTY_DRAFT)}>
                Clear
              </button>
            )}
          </div>
          {presets && !started && <Presets runner={runner} brief />}
        </form>
      )}
    </section>
  );
}
