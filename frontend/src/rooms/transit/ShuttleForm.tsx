import { useState, type FormEvent } from "react";
import { useDraft } from "../../lib/drafts";
import { formatNumber, plural } from "../../lib/format";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Field } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import type { Atlas } from "./atlas";
import { nameParts } from "./report";
import { StationFields } from "./StationFields";
import { closedBetween, EMPTY_DRAFT, resolveLeg, type Draft } from "./stretch";
import { TakeBack } from "./TakeBack";
import type { LegRequest } from "./types";

interface Props {
  runner: Runner;
  atlas: Atlas;
  draft: Draft;
  /** The first leg, once a second is being drawn. */
  legs: LegRequest[];
  onChange: (draft: Draft, legs: LegRequest[]) => void;
  onClose: () => void;
}

export function ShuttleForm({ runner, atlas, draft, legs, onChange, onClose }: Props) {
  const [buses, setBuses] = useDraft("shuttle.buses", "15");
  const [calling, setCalling] = useDraft("shuttle.calling", true);
  const [refused, setRefused] = useState<Draft>();
  const started = Boolean(draft.from.text.trim() || draft.to.text.trim());
  const complete = Boolean(draft.from.text.trim() && draft.to.text.trim());
  const leg = resolveLeg(atlas, draft);
  const problem = typeof leg === "string" ? leg : undefined;
  const between = (typeof leg === "string" ? [] : closedBetween(atlas, leg.from, leg.to)) ?? [];
  const stops = calling && between.length ? between : undefined;
  const drawn = typeof leg === "string" ? legs : [...legs, { ...leg, stops, buses: Number(buses) }];

  function submit(event: FormEvent) {
    event.preventDefault();
    if (problem && (started || !legs.length)) setRefused(draft);
    else if (!runner.busy) runner.start.mutate({ procedure: "review", arguments: { legs: drawn } });
  }

  return (
    <section className="stretch" aria-labelledby="shuttle-toggle" data-open>
      <button id="shuttle-toggle" className="stretch-toggle" aria-expanded onClick={onClose}>
        <Icon name="fork" />
        Draw a shuttle
        <Icon name="chevron" />
      </button>
      <form className="stack" onSubmit={submit}>
        <p className="muted small">
          Pick two stations on the map: along a closure, or at most{" "}
          {formatNumber(atlas.network.max_bridge_meters / 1000)} km apart.
        </p>
        {legs.length > 0 && (
          <TakeBack
            label={`First leg: ${nameParts(atlas, { legs }).join("")}`}
            onRemove={() => onChange(draft, [])}
          />
        )}
        <StationFields atlas={atlas} draft={draft} onChange={(next) => onChange(next, legs)} />
        {between.length > 0 && (
          <Check checked={calling} onChange={setCalling}>
            Stop at the {plural(between.length, "station")} between
          </Check>
        )}
        <div className="shuttle-test">
          <Field
            label="Buses an hour"
            type="number"
            required
            min={1}
            max={120}
            value={buses}
            onChange={setBuses}
          />
          <BusyButton type="submit" className="primary" busy={runner.busy}>
            Test it on a fork
          </BusyButton>
        </div>
        {problem && (refused === draft || (draft.from.id && draft.to.id)) && (
          <p className="stretch-problem small" role="alert">
            {problem}
          </p>
        )}
        {complete && !problem && !legs.length && (
          <button
            type="button"
            className="button quiet compact"
            onClick={() => onChange(EMPTY_DRAFT, drawn)}
          >
            <Icon name="plus" />
            Add a second leg
          </button>
        )}
      </form>
    </section>
  );
}
