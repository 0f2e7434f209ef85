import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { Link } from "wouter";
import { meQuery, sandboxesQuery, scenariosQuery, templatePictureQuery } from "../api/queries";
import type { Scenario } from "../api/types";
import { useTitle } from "../lib/hooks";
import { pitchOf, roomOf, type RoomEntry } from "../rooms";
import { BusyButton } from "../ui/BusyButton";
import { Icon } from "../ui/Icon";
import { ErrorNotice, ErrorPage, Loading } from "../ui/States";
import { OtherNetworks } from "./OtherNetworks";
import { isUntouched, useLaunch } from "./launch";

const PRINCIPLES = [
  {
    title: "Break your own copy",
    text: "You get a private copy of the whole network, as a graph. Nothing you do reaches anyone else, and Reset puts it all back.",
  },
  {
    title: "See the evidence",
    text: "Every number links to the step that produced it. Open the step to read its rows, the exact query, and how long it took.",
  },
  {
    title: "Test, then approve",
    text: "Each possible fix is tried on a throwaway fork of your copy. The graph ranks them, and none takes effect until you approve it.",
  },
];

export function FrontPage() {
  useTitle();
  const scenarios = useQuery(scenariosQuery);
  if (!scenarios.data) {
    return scenarios.error ? (
      <ErrorPage error={scenarios.error} retry={scenarios.refetch} />
    ) : (
      <Loading>Opening the yard…</Loading>
    );
  }
  // Scenarios with rooms of their own come first.
  const isGeneral = ({ id }: Scenario) => Number(!roomOf(id).pitch);
  const offers = scenarios.data.toSorted((one, other) => isGeneral(one) - isGeneral(other));
  return (
    <div className="front">
      {offers.map((scenario, index) => (
        <Hero key={scenario.id} scenario={scenario} Heading={index ? "h2" : "h1"} />
      ))}
      <OtherNetworks scenarios={offers} />
      <ol className="principles">
        {PRINCIPLES.map(({ title, text }) => (
          <li key={title}>
            <h2>{title}</h2>
            <p className="muted">{text}</p>
          </li>
        ))}
      </ol>
      <footer className="front-footer muted small">
        <p>
          Every figure starts from queries on your own FalkorDB copy. Python does the rest of the
          arithmetic and the search for plans. <Link href="/proof">See the proof</Link>.
        </p>
        <p>
          <Link href="/privacy">What we keep</Link> · <a href="/api/v1/docs">API documentation</a>
        </p>
      </footer>
    </div>
  );
}

function Hero({ scenario, Heading }: { scenario: Scenario; Heading: "h1" | "h2" }) {
  const entry = roomOf(scenario.id);
  const pitch = pitchOf(scenario);
  const dataset = scenario.datasets[0];
  const launch = useLaunch();
  const me = useQuery(meQuery);
  const sandboxes = useQuery({ ...sandboxesQuery, enabled: me.data?.visitor === true });
  const latest = sandboxes.data?.find(
    (each) => each.scenario === scenario.id && each.dataset === dataset?.name && !each.seat_id,
  );
  const seated = sandboxes.data?.find(({ seat_id }) => seat_id);
  const returning = latest !== undefined && !isUntouched(latest);
  const headline = Boolean(scenario.procedures[0]?.presets.length);
  const go = (reuse: boolean) => launch.mutate({ scenario: scenario.id, reuse, headline });

  return (
    <section className="hero">
      <div className="hero-words">
        <p className="eyebrow">{pitch.eyebrow}</p>
        <Heading>{pitch.headline}</Heading>
        <p className="hero-story muted">{pitch.story}</p>
        <div className="row">
          <BusyButton className="primary large" busy={launch.isPending} onClick={() => go(true)}>
            {returning ? "Back to your sandbox" : pitch.action}
            {!launch.isPending && <Icon name="arrow" />}
          </BusyButton>
          {returning && (
            <button className="button large" disabled={launch.isPending} onClick={() => go(false)}>
              Start in a new one
            </button>
          )}
        </div>
        <ErrorNotice error={launch.error} />
        <p className="muted small">One click, no sign-up.</p>
        {Heading === "h1" && (
          <p className="muted small">
            In a class?{" "}
            {seated && (
              <>
                <Link href={`/sandboxes/${seated.id}`}>Back to your seat</Link>
                {" · "}
              </>
            )}
            <Link href="/join">Join with a code</Link>
          </p>
        )}
      </div>
      {dataset && (
        <figure className="hero-picture">
          <Preview scenario={scenario.id} dataset={dataset.name} entry={entry} />
          <figcaption className="muted">
            {dataset.notice} {dataset.credit}
          </figcaption>
        </figure>
      )}
    </section>
  );
}

function Preview({
  scenario,
  dataset,
  entry,
}: {
  scenario: string;
  dataset: string;
  entry: RoomEntry;
}) {
  const picture = useQuery(templatePictureQuery(scenario, dataset));
  const loading = <Loading>Drawing the network…</Loading>;
  return (
    <div className="hero-frame">
      {picture.data ? (
        <Suspense fallback={loading}>
          <entry.Preview world={picture.data.data} />
        </Suspense>
      ) : picture.error ? (
        <ErrorNotice error={picture.error} retry={picture.refetch} />
      ) : (
        loading
      )}
    </div>
  );
}
