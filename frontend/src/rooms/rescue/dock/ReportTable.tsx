import { readTool } from "../../../api/answers";
import type { Schemas } from "../../../api/types";
import { recordRows } from "../../../lib/cells";
import { clock, formatNumber } from "../../../lib/format";
import type { Live } from "../../../shell/useLiveRoom";
import { Table } from "../../../ui/Table";
import type { Observation } from "../types";
import { fateOf, nameReport } from "../words";
import { Tags } from "./parts";

export interface Links {
  onSeek: (worksite: string) => void;
  /** Absent where there is no sandbox to ask. */
  onWhy?: (report: string) => void;
}

export function WhyButton(
  props: Pick<Links, "onWhy"> & { report: Pick<Observation, "id" | "team" | "worksite" | "seen"> },
) {
  const { id, team, worksite, seen } = props.report;
  return (
    props.onWhy && (
      <button
        className="link"
        aria-label={`Why: ${team} on ${worksite}, seen at ${clock(seen)}`}
        onClick={() => props.onWhy?.(id)}
      >
        Why
      </button>
    )
  );
}

export const SiteLink = ({ id, onSeek }: { id: string } & Pick<Links, "onSeek">) => (
  <button className="link" onClick={() => onSeek(id)}>
    {id}
  </button>
);

const ALL_REPORTS = 100_000;

interface Props extends Links {
  /** Where to ask for the reports that are not on show. A link or a recording has no more. */
  source?: { live: Live; list: "reports" | "unarrived"; minute?: number };
  label: string;
  reports: Observation[];
  /** It leaves out what became of each. */
  brief?: boolean;
}

export function ReportTable({ label, reports, brief, source, onSeek, onWhy }: Props) {
  async function whole() {
    let all = reports;
    if (source) {
      const { sandbox, timeline } = source.live;
      const asked = { minute: source.minute, most: ALL_REPORTS };
      const then = timeline.past ? timeline.revision : undefined;
      const { data } = await readTool(sandbox.id, "known_at", asked, then);
      all = (data as Schemas["RescueKnown"])[source.list];
    }
    return recordRows(
      all.map((each) => ({ ...each, seen: clock(each.seen), arrived: clock(each.arrived) })),
    );
  }
  return (
    <Table
      label={label}
      columns={["Seen", "Arrived", "Report"]}
      className="dock-table reports"
      rows={whole}
    >
      {reports.map((report) => (
        <tr key={report.id}>
          <td>{clock(report.seen)}</td>
          <td>{clock(report.arrived)}</td>
          <td className="wraps">
            <div>
              <span>
                {report.team} on <SiteLink id={report.worksite} onSeek={onSeek} />:{" "}
                {nameReport(report)}{" "}
                {!brief && report.arrived > report.seen && (
                  <b className="late">{formatNumber(report.arrived - report.seen)} min late</b>
                )}
              </span>{" "}
              {!brief && (
                <span>
                  <Tags tags={fateOf({ fence: report.fence, conflict: !!report.conflicts_with })} />{" "}
                  <WhyButton report={report} onWhy={onWhy} />
                </span>
              )}
            </div>
          </td>
        </tr>
      ))}
    </Table>
  );
}
