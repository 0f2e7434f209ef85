import { useState, type FormEvent } from "react";
import { useDraft } from "../../lib/drafts";
import type { Runner } from "../../shell/room";
import { BusyButton } from "../../ui/BusyButton";
import { Choice, Field } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import type { Atlas } from "./atlas";
import { StationFields } from "./StationFields";
import { resolveEnds, type Draft } from "./stretch";

const NEW_LINK = "";

interface Props {
  runner: Runner;
  atlas: Atlas;
  draft: Draft;
  onChange: (draft: Draft) => void;
  onClose: () => void;
}

/** More trains on a line, or a new link. */
export function ServiceForm({ runner, atlas, draft, onChange, onClose }: Props) {
  const [route, setRoute] = useDraft("service.route", NEW_LINK);
  const [trains, setTrains] = useDraft("service.trains", "6");
  const [refused, setRefused] = useState<Draft>();
  const { routes, closures } = atlas.network;
  const ends = resolveEnds(atlas, draft);
  const lines = routes.map(({ id, label, name }): [string, string] => [
    id,
    `More trains on the ${label}${name === label ? "" : ` (${name})`}`,
  ]);

  function submit(event: FormEvent) {
    event.preventDefault();
    const count = Number(trains);
    // A review's plans also remedy what is closed.
    const procedure = closures.length ? "review" : "improve";
    if (runner.busy) return;
    if (route !== NEW_LINK)
      runner.start.mutate({ procedure, arguments: { trains: [{ route, trains: count }] } });
    else if (typeof ends === "string") setRefused(draft);
    else {
      const link = { from: ends[0].id, to: ends[1].id, trains: count };
      runner.start.mutate({ procedure, arguments: { new_links: [link] } });
    }
  }

  return (
    <section className="stretch" aria-labelledby="service-toggle" data-open>
      <button id="service-toggle" className="stretch-toggle" aria-expanded onClick={onClose}>
        <Icon name="plus" />
        Add service
        <Icon name="chevron" />
      </button>
      <form className="stack" onSubmit={submit}>
        <Choice
          label="What to add"
          value={route}
          options={[[NEW_LINK, "A new link between two stations"], ...lines]}
          onChange={setRoute}
        />
        {route === NEW_LINK && <StationFields {...{ atlas, draft, onChange }} />}
        <div className="shuttle-test">
          <Field
            label="Trains an hour"
            type="number"
            required
            min={1}
            max={60}
            value={trains}
            onChange={setTrains}
          />
          <BusyButton type="submit" className="primary" busy={runner.busy}>
            Test it on a fork
          </BusyButton>
        </div>
        {route === NEW_LINK && refused === draft && typeof ends === "string" && (
          <p className="stretch-problem small" role="alert">
            {ends}
          </p>
        )}
      </form>
    </section>
  );
}
