import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { comparisonQuery } from "../../api/queries";
import type { RunSummary } from "../../api/types";
import { formatChange, formatNumber, formatTime } from "../../lib/format";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice, Loading } from "../../ui/States";
import { TableDownloads } from "../../ui/TableDownloads";
import { RunOptions, type NameRun } from "../run/RunOptions";

interface Props {
  run: RunSummary;
  others: RunSummary[];
  nameRun: NameRun;
  /** Whether the data is modelled. */
  notice?: string;
  onClose: () => void;
}

const cell = (value: number | null, format = formatNumber) =>
  value === null ? "none" : format(value);

export function CompareRuns({ run, others, nameRun, notice, onClose }: Props) {
  const [otherId, setOtherId] = useState(others[0]?.id ?? run.id);
  const { data, error, refetch } = useQuery(comparisonQuery(otherId, run.id));
  return (
    <Dialog title="Two runs, side by side" wide onClose={onClose}>
      <div className="field">
        <label htmlFor="other-run">Compare this run with</label>
        <select
          id="other-run"
          className="input"
          value={otherId}
          onChange={({ target }) => setOtherId(target.value)}
        >
          <RunOptions runs={others} nameRun={nameRun} />
        </select>
      </div>
      <ErrorNotice error={error} retry={refetch} />
      {!data && !error && <Loading>Comparing…</Loading>}
      {data && (
        <>
          <table className="run-comparison" aria-label="Figures of both runs">
            <thead>
              <tr>
                <td />
                {[data.first, data.second].map((each, index) => (
                  <th key={index} scope="col">
                    {nameRun(each)}{" "}
                    <small className="muted">
                      {index ? "This run" : formatTime(each.created_at)}
                      {each.imported && ", imported"}
                    </small>
                  </th>
                ))}
                <th scope="col">Change</th>
              </tr>
            </thead>
            <tbody>
              {data.figures.map(({ name, title, first, second, change }) => (
                <tr key={name}>
                  <th scope="row">{title}</th>
                  <td>{cell(first)}</td>
                  <td>{cell(second)}</td>
                  <td>{cell(change, formatChange)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <TableDownloads
            label="Two runs"
            rows={() => [
              ["Figure", nameRun(data.first), nameRun(data.second), "Change"],
              ...data.figures.map(({ title, first, second, change }) => [
                title,
                first,
                second,
                change,
              ]),
            ]}
          />
        </>
      )}
      <p className="muted small">Each run saw whatever had been changed before it. {notice}</p>
    </Dialog>
  );
}
