import { useMutation } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { refreshSandbox, withId } from "../../api/queries";
import type { Run } from "../../api/types";
import { formatMs, plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Notice } from "../../ui/States";
import { goTo } from "../evidence/showStep";
import type { Room, Runner } from "../room";
import { Mode } from "../talk/Mode";
import { LAST_REMARK } from "../talk/Remark";
import { AGENT_CALLS, isLed, requestOf } from "./kinds";
import { isActive } from "./progress";
import { unknownName, withSuggestion } from "./unknownName";
import { refreshRun } from "./useRun";

function describe(run: Run, own: boolean): string {
  if (run.procedure === AGENT_CALLS) return plural(run.steps.length, "call");
  switch (run.state) {
    case "queued":
      if (!own) return "Waiting";
      return run.place && run.place > 1
        ? `Waiting: number ${run.place} in the queue`
        : "Waiting: you are next";
    case "running":
      return own ? "Running on your copy" : "Running";
    case "finished": {
      const ms = Date.parse(run.ended_at ?? "") - Date.parse(run.started_at ?? "");
      return `Finished: ${plural(run.steps.length, "step")}${ms >= 0 ? ` in ${formatMs(ms)}` : ""}`;
    }
    case "failed":
      return "Failed";
    case "cancelled":
      return "Cancelled";
  }
}

/** After this many steps, the model's last words are likely to be out of sight. */
const STEPS_IN_SIGHT = 3;

const ICONS = {
  queued: "clock",
  running: "spinner",
  finished: "check",
  failed: "alert",
  cancelled: "stop",
} as const;

export function RunStatus({ room, run, name }: { room: Room; run: Run; name: string }) {
  const { live } = room;
  const answeredFarDown =
    run.state === "finished" &&
    isLed(run) &&
    (run.talk?.remarks.at(-1)?.after_step ?? 0) > STEPS_IN_SIGHT;
  const notice = run.talk?.notice;
  const cancel = useMutation({
    mutationFn: () => body(api.POST("/api/v1/runs/{id}/cancel", withId(run.id))),
    onSettled: () => Promise.all([refreshRun(run.id), refreshSandbox(run.sandbox_id)]),
  });

  return (
    <>
      <div className="run-heading" data-outdated={room.outdated}>
        <div>
          <h2>{name}</h2>
          <div className="run-line">
            <p className={`run-state small ${run.state}`} role="status">
              <Icon name={ICONS[run.state]} />
              {describe(run, live !== undefined)}
            </p>
            <Mode run={run} />
            {room.outdated && <span className="tag">History</span>}
          </div>
        </div>
        {live && isActive(run) && (
          <BusyButton className="compact" busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel run
          </BusyButton>
        )}
      </div>
      {isActive(run) && <ErrorNotice error={cancel.error} />}
      {notice && notice !== run.reason && <Notice tone="warn">{notice}</Notice>}
      {answeredFarDown && (
        <button className="button compact to-answer" onClick={() => goTo(LAST_REMARK, "center")}>
          <Icon name="down" />
          Read the model's answer
        </button>
      )}
      {run.imported && (
        <Notice tone="warn" icon="upload" title="Imported">
          <p>This run came from a file or a link. Its figures weren't computed here.</p>
        </Notice>
      )}
      {live?.reconnecting && (
        <Notice tone="warn" icon="spinner" title="Reconnecting">
          <p>The run goes on, and no step will be missed.</p>
        </Notice>
      )}
      {live && live.shown !== live.latest ? (
        <Notice
          icon="clock"
          title={
            live.shown?.before_reset
              ? "This run is from before a reset or a rewind"
              : live.agentLeads
                ? "Your agent has carried on since this run"
                : "This is an earlier run"
          }
        >
          <p>
            Its figures describe the sandbox as it was then.
            {room.outdated && " The picture shows it as it is now."}
          </p>
          {run.reason && <p>{run.reason}</p>}
          <button className="button compact" onClick={() => live.showRun(undefined)}>
            {live.agentLeads ? "Follow your agent" : "Back to the present"}
          </button>
        </Notice>
      ) : (
        (run.state === "failed" || run.state === "cancelled") &&
        (room.runner ? (
          <Unfinished runner={room.runner} run={run} outdated={room.outdated} />
        ) : (
          run.reason && <Notice>{run.reason}</Notice>
        ))
      )}
    </>
  );
}

function Unfinished({ runner, run, outdated }: { runner: Runner; run: Run; outdated: boolean }) {
  const unknown = isLed(run) ? undefined : unknownName(run);
  const rerun = (args: Run["arguments"]) =>
    runner.start.mutate(requestOf({ ...run, arguments: args }));

  if (unknown) {
    return (
      <Notice tone="warn" icon="search" title={run.reason ?? undefined}>
        {unknown.suggestions.length > 0 && <p>Run it again with one of these:</p>}
        <div className="row">
          {unknown.suggestions.map(({ value, label }) => (
            <button
              key={value}
              className="button compact"
              disabled={runner.busy}
              onClick={() => rerun(withSuggestion(run.arguments, unknown, value))}
            >
              {label}
            </button>
          ))}
        </div>
      </Notice>
    );
  }
  const wrote = run.steps.some(({ kind, state }) => kind === "write" && state === "finished");
  return (
    <Notice tone={run.state === "failed" ? "bad" : "plain"}>
      {run.reason && <p>{run.reason}</p>}
      {wrote && !outdated && (
        <p>What it had already changed stays in the sandbox until you reset.</p>
      )}
      {/* Its incident may have been lifted since, and must not come back unasked. */}
      {!outdated && (
        <BusyButton className="compact" busy={runner.busy} onClick={() => rerun(run.arguments)}>
          {run.talk?.question ? "Ask again" : "Run again"}
        </BusyButton>
      )}
    </Notice>
  );
}
