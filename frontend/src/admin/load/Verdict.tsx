import { humanize, plural } from "../../lib/format";
import type { LoadTest } from "./loadTests";

export function Verdict({ test: { state, passed, targets } }: { test: LoadTest }) {
  if (state === "failed") return <span className="tag bad">Broke off</span>;
  if (state !== "finished") return <span className="tag">{humanize(state)}</span>;
  const missed = targets.filter(({ met }) => !met).length;
  return (
    <>
      <span className={`tag ${passed ? "good" : "bad"}`}>{passed ? "Passed" : "Failed"}</span>{" "}
      {missed > 0 && <span className="tag warn">{plural(missed, "speed target")} missed</span>}
    </>
  );
}
