import { formatNumber, plural } from "../../../lib/format";
import type { Live } from "../../../shell/useLiveRoom";
import type { Picture, Reason } from "../types";
import { REASONS } from "../words";
import { BoardEvidence } from "./parts";
import { ReportTable, type Links } from "./ReportTable";

export const nameRefusals = (refused: Partial<Record<Reason, number>>): string =>
  Object.entries(refused)
    .map(([reason, count]) => `${REASONS[reason as Reason].toLowerCase()} ${formatNumber(count)}`)
    .join(", ");

export function Reports({ live, picture, ...links }: Links & { live?: Live; picture: Picture }) {
  const { reports, tally } = picture;
  if (!reports.length)
    return (
      <p className="dock-empty">
        No reports yet. Each will show when it was seen, and when it arrived.
      </p>
    );
  const refusals = nameRefusals(tally.refused);
  return (
    <>
      <p>
        <b>{plural(tally.reports, "report")} kept</b>, {plural(tally.conflicts, "conflict")}.{" "}
        {refusals ? `Status changes refused: ${refusals}.` : "No status change was refused."}{" "}
        {tally.reports > reports.length && (
          <span className="muted">These are the latest {reports.length}.</span>
        )}
      </p>
      <ReportTable
        label="Reports"
        reports={reports}
        source={live && { live, list: "reports" }}
        {...links}
      />
      <BoardEvidence live={live} />
    </>
  );
}
