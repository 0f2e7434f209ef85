import type { Scenario } from "../api/types";
import { aboutUpload } from "../datasets/about";
import { BusyButton } from "../ui/BusyButton";
import { ErrorNotice } from "../ui/States";
import { useLaunch } from "./launch";

export function OpenDataset(props: { scenario: string; dataset: string; title: string }) {
  const { scenario, dataset, title } = props;
  const launch = useLaunch();
  return (
    <>
      <BusyButton
        aria-label={`Open ${title}`}
        busy={launch.isPending}
        onClick={() => launch.mutate({ scenario, dataset, reuse: true, headline: false })}
      >
        Open
      </BusyButton>
      <ErrorNotice error={launch.error} />
    </>
  );
}

/** Every dataset but each scenario's first, which has the top of the front page. */
export function OtherNetworks({ scenarios }: { scenarios: Scenario[] }) {
  const others = scenarios.flatMap(({ id, datasets }) =>
    datasets.slice(1).map((dataset) => ({ id, dataset })),
  );
  if (!others.length) return null;
  return (
    <section className="stack" aria-labelledby="other-networks">
      <h2 id="other-networks">Other networks</h2>
      <ul className="network-cards">
        {others.map(({ id, dataset: { name, title, description, notice, upload } }) => (
          <li key={`${id} ${name}`} className="card stack">
            <h3>{title}</h3>
            {upload && <p className="small">{aboutUpload({ name, upload })}</p>}
            <p className="muted small">
              {description} {notice}
            </p>
            <OpenDataset scenario={id} dataset={name} title={title} />
          </li>
        ))}
      </ul>
    </section>
  );
}
