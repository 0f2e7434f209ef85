/** What the reports of a run and of a study share. */
import "../studies.css";
import "./report.css";

import { useIsFetching, useQuery } from "@tanstack/react-query";
import { Suspense, useLayoutEffect, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, body } from "../../api/client";
import { withId } from "../../api/queries";
import type { Sandbox } from "../../api/types";
import { formatMoment } from "../../lib/format";
import { useTitle } from "../../lib/hooks";
import { roomOf } from "../../rooms";
import type { Room } from "../../shell/room";
import { LayoutContext, type FrameProps } from "../../shell/RoomFrame";
import { useReadOnlyRoom, type View } from "../../shell/useReadOnlyRoom";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Loading } from "../../ui/States";

interface Props {
  sandbox: Sandbox;
  /** Such as the scenario's title. */
  eyebrow: string;
  title: string;
  back: { href: string; label: string };
  /** Fields that shape the report, and are not printed. */
  options?: ReactNode;
  children: ReactNode;
}

/** A page as wide as paper, so that its picture prints as it is on screen. */
export function Report({ sandbox, eyebrow, title, back, options, children }: Props) {
  useTitle(title);
  usePaperColours();
  const [madeAt] = useState(() => new Date().toISOString());
  const { about } = sandbox;
  const loading = useIsFetching({ predicate: ({ state }) => state.status === "pending" }) > 0;
  return (
    <div className="report-page">
      <div className="report-tools stack">
        <div className="row">
          <Link href={back.href} className="button">
            <Icon name="left" />
            {back.label}
          </Link>
          <BusyButton
            className="primary"
            icon="print"
            busy={loading}
            onClick={() => window.print()}
          >
            Print, or save as PDF
          </BusyButton>
        </div>
        {options}
      </div>
      <article className="report">
        <header>
          <p className="eyebrow">{eyebrow}</p>
          <h1>{title}</h1>
          <p className="muted small">
            {about.title} · {formatMoment(madeAt)}
          </p>
          {about.notice && <p className="report-notice small">{about.notice}</p>}
        </header>
        {children}
        <Assumptions id={sandbox.id} />
        <Section title="Data and credits">
          <p>
            {about.title}. {about.description} {about.credit}
          </p>
          <p>
            Made with Forkyard, which computed the figures from a FalkorDB graph of this dataset.
          </p>
        </Section>
      </article>
    </div>
  );
}

function usePaperColours() {
  useLayoutEffect(() => {
    const { dataset } = document.documentElement;
    const before = dataset.theme;
    dataset.theme = "light";
    return () => {
      if (before) dataset.theme = before;
      else delete dataset.theme;
    };
  }, []);
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Assumptions({ id }: { id: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["assumptions", id],
    queryFn: () => body(api.GET("/api/v1/sandboxes/{id}/assumptions", withId(id))),
    staleTime: Infinity,
  });
  if (data?.length === 0) return null;
  return (
    <Section title="Assumptions">
      <ErrorNotice error={error} retry={refetch} />
      <p className="muted">
        These are the dataset's. A change that is listed above overrides them.
      </p>
      <Terms terms={data?.map(({ name, value }) => [name, value]) ?? []} />
    </Section>
  );
}

export function Terms({ terms }: { terms: [name: string, value: string][] }) {
  return (
    <dl className="report-terms">
      {terms.map(([name, value], at) => (
        <div key={at}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface RoomPartsProps {
  view: View;
  reported: Room["reported"];
  /** Is given the room's picture, figures, plans and words. */
  layout: (parts: FrameProps) => ReactNode;
}

export function RoomParts({ view, reported, layout }: RoomPartsProps) {
  const room = useReadOnlyRoom(view, undefined, false);
  const entry = roomOf(view.scenario);
  return (
    <LayoutContext value={layout}>
      <Suspense fallback={<Loading>Drawing…</Loading>}>
        <entry.Room room={{ ...room, reported }} />
      </Suspense>
    </LayoutContext>
  );
}

export function Picture({ caption, children }: { caption: string; children: ReactNode }) {
  return (
    <figure className="report-picture">
      <div className="room-picture" inert>
        {children}
      </div>
      <figcaption className="muted">{caption}</figcaption>
    </figure>
  );
}
