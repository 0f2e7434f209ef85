import type { ReactNode } from "react";
import type { Schemas } from "../../../api/types";
import { clock, formatNumber, humanize, plural } from "../../../lib/format";
import { useAnswer } from "../../../shell/answers";
import type { Live } from "../../../shell/useLiveRoom";
import { Icon } from "../../../ui/Icon";
import type { Picture, Worksite } from "../types";
import { nameAlive, nameLease, nameReport, nameStatus } from "../words";

interface Props {
  room: Live | undefined;
  picture: Picture;
  site: Worksite;
  onClose: () => void;
  children: ReactNode;
}

export function SiteCard({ room, picture, site, onClose, children }: Props) {
  const { id, status, triage, use, floors, collapse, live, epoch } = site;
  const teams = picture.teams.filter(({ at }) => at === id);
  const latest = picture.reports.find(({ worksite }) => worksite === id);
  const { data: ways } = useAnswer<Schemas["RescueDistances"]>(room, "distances", { worksite: id });
  return (
    <section className="site-card card" aria-label="Worksite" tabIndex={0}>
      <div className="site-card-heading">
        <h2 aria-live="polite">
          {id}: {nameStatus(status)}, triage {triage}
        </h2>
        <button className="button quiet compact" aria-label="Close" onClick={onClose}>
          <Icon name="cross" />
        </button>
      </div>
      <p className="muted">
        {humanize(use)}, {plural(floors, "floor")}. Collapse: {collapse}.
      </p>
      <p>
        {live == null ? "No count of survivors yet" : nameAlive(live)}. Epoch {epoch}
        {!site.lead && ", no lead"}.
      </p>
      {teams.map((team) => (
        <p key={team.id}>
          <b>{team.id}:</b> {nameLease(team.lease, picture.clock.minute)}.
        </p>
      ))}
      {latest && (
        <p>
          <b>Latest report:</b> {nameReport(latest)}. Seen by {latest.team} at {clock(latest.seen)}
          {latest.fence && ", and fenced"}.
        </p>
      )}
      {ways?.worksite === id && (
        <p>
          <b>By the streets:</b>{" "}
          {ways.bases
            .map(({ base, metres }) => `${formatNumber(metres)} m from ${base}`)
            .join(", ")}
          .
        </p>
      )}
      {children}
    </section>
  );
}
