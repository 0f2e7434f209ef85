import { humanize } from "../../lib/format";
import type { LoadTest } from "./loadTests";

export function Verdict({ test: { state, passed } }: { test: LoadTest }) {
  if (state === "finished")
    return <span className={`tag ${passed ? "good" : "bad"}`}>{passed ? "Passed" : "Failed"}</span>;
  if (state === "failed") return <span className="tag bad">Broke off</span>;
  return <span className="tag">{humanize(state)}</span>;
}
