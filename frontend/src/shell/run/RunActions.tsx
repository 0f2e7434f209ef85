import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, download } from "../../api/client";
import { withId } from "../../api/queries";
import type { Run, RunSummary } from "../../api/types";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { ErrorNotice } from "../../ui/States";
import { CompareRuns } from "../history/CompareRuns";
import { ShareDialog } from "../sharing/ShareDialog";
import type { Live } from "../useLiveRoom";
import { isFreeform, isProvable } from "./kinds";
import type { NameRun } from "./RunOptions";

interface Props {
  live: Live;
  run: Run;
  nameRun: NameRun;
  /** Whether the data is modelled. */
  notice?: string;
}

const hasFigures = (run: RunSummary) => run.state === "finished" && !isFreeform(run);

/** What can be done with a run that has ended. */
export function RunActions({ live, run, nameRun, notice }: Props) {
  const [dialog, setDialog] = useState<"share" | "compare">();
  const close = () => setDialog(undefined);
  const save = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/runs/{id}/recording", { ...withId(run.id), parseAs: "blob" })),
  });
  const others = live.runs.filter((each) => each.id !== run.id && hasFigures(each));

  return (
    <>
      <div className="run-actions">
        <button className="button quiet compact" onClick={() => setDialog("share")}>
          <Icon name="link" />
          Share
        </button>
        <BusyButton
          className="quiet compact"
          icon="record"
          busy={save.isPending}
          onClick={() => save.mutate()}
        >
          Save as a recording
        </BusyButton>
        {run.state === "finished" && (
          <Link
            href={`/sandboxes/${live.sandbox.id}/runs/${run.id}/report`}
            className="button quiet compact"
          >
            <Icon name="print" />
            Report
          </Link>
        )}
        {run.state === "finished" && live.scenario.provable && isProvable(run) && (
          <Link href={`/proof/${live.scenario.id}/${run.id}`} className="button quiet compact">
            <Icon name="check" />
            Prove it
          </Link>
        )}
        {hasFigures(run) && others.length > 0 && (
          <button className="button quiet compact" onClick={() => setDialog("compare")}>
            Compare runs
          </button>
        )}
      </div>
      <ErrorNotice error={save.error} />
      {save.isSuccess && (
        <p className="muted small" role="status">
          Saved. <Link href="/recording">Play a recording</Link> at any time, even with the graph
          down.
        </p>
      )}
      {dialog === "share" && (
        <ShareDialog live={live} run={run} nameRun={nameRun} onClose={close} />
      )}
      {dialog === "compare" && (
        <CompareRuns run={run} others={others} nameRun={nameRun} notice={notice} onClose={close} />
      )}
    </>
  );
}
