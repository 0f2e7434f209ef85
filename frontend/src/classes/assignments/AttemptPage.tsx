import { useQuery } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { plural } from "../../lib/format";
import { ReadOnlyRoom } from "../../pages/ReadOnlyRoom";
import { Icon } from "../../ui/Icon";
import { ErrorPage, Loading } from "../../ui/States";
import { Response, verdictOf } from "./Attempts";
import { at, ONE, placeOf, type PageProps } from "./queries";
import { formatIn } from "./times";

/** The learner's sandbox as one attempt found it, whatever has become of it since. */
export function AttemptPage({ attempt: id, ...page }: PageProps & { attempt: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["attempt", id],
    queryFn: () =>
      body(api.GET(`${ONE}/attempts/{attempt}`, at({ ...placeOf(page), attempt: id }))),
  });
  if (error) return <ErrorPage error={error} retry={refetch} />;
  if (!data) return <Loading>Replaying the attempt's sandbox…</Loading>;
  const { attempt, events } = data;
  const banner = (
    <section className="banner source-banner shared" aria-label="The attempt">
      <Icon name="eye" />
      <div>
        <p>
          <strong>{verdictOf(attempt)}.</strong>{" "}
          {formatIn(attempt.arrived_at, page.classroom.time_zone)}, at revision {attempt.revision},
          after {plural(events, "change")}. {attempt.reasons.join(" ")}
        </p>
        <Response attempt={attempt} />
      </div>
      <button className="button primary compact" onClick={() => history.back()}>
        Back
      </button>
    </section>
  );
  return <ReadOnlyRoom view={{ ...data, decisions: [] }} banner={banner} />;
}
