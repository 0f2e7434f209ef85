import type { RunSummary } from "../../api/types";
import { formatTime } from "../../lib/format";

/** A few words on a run, from its arguments. */
export type NameRun = (run: RunSummary) => string;

export function RunOptions({ runs, nameRun }: { runs: RunSummary[]; nameRun: NameRun }) {
  return runs.map((run) => (
    <option key={run.id} value={run.id}>
      {formatTime(run.created_at)} · {nameRun(run)}
      {run.imported && " (imported)"}
      {run.before_reset && " (set aside)"}
    </option>
  ));
}
