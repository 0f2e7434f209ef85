import "./talk/talk.css";

import { lazy, Suspense, useState } from "react";
import { useDraft } from "../lib/drafts";
import { plural } from "../lib/format";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/States";
import type { Runner } from "./room";
import type { Draft } from "./talk/AskDialog";
import type { Live } from "./useLiveRoom";

const AskDialog = lazy(() => import("./talk/AskDialog"));
const AgentDialog = lazy(() => import("./agents/AgentDialog"));

export interface Suggestions {
  /** It names things in the scenario's first dataset, and is offered only there. */
  incident?: string;
  question: string;
  analyst: string;
}

interface Props {
  live: Live;
  runner: Runner | undefined;
  suggestions: Suggestions;
}

/** The ways to the site's model and to the visitor's own agent. */
export function Helpers({ live, runner, suggestions: { incident, question, analyst } }: Props) {
  const [open, setOpen] = useState<"ask" | "agent">();
  const [draft, setDraft] = useDraft<Draft>("ask.draft", { text: "", analyst: false });
  const close = () => setOpen(undefined);
  const { sandbox, scenario, agents } = live;
  const fits = incident && sandbox.dataset === scenario.datasets[0]?.name;
  const suggestions = [
    ...(fits ? [{ text: incident, analyst: false }] : []),
    { text: question, analyst: false },
    { text: analyst, analyst: true },
  ];

  return (
    <section className="helpers" aria-label="Models and agents">
      {runner?.model && (
        <button className="button ask" aria-haspopup="dialog" onClick={() => setOpen("ask")}>
          <Icon name="talk" />
          Ask in plain words
        </button>
      )}
      {runner?.model === null && <p className="muted">No model is set: runs are scripted.</p>}
      <button
        className="button quiet compact"
        aria-haspopup="dialog"
        onClick={() => setOpen("agent")}
      >
        <Icon name={agents.reconnecting ? "offline" : "plug"} />
        {agents.reconnecting
          ? "Agent: reconnecting"
          : agents.count
            ? plural(agents.count, "agent")
            : "Connect your agent"}
      </button>
      <ErrorBoundary
        key={open}
        fallback={<Notice tone="bad">That could not load. Reload the page.</Notice>}
      >
        <Suspense>
          {open === "ask" && runner && (
            <AskDialog {...{ runner, suggestions, draft }} onChange={setDraft} onClose={close} />
          )}
          {open === "agent" && <AgentDialog sandbox={sandbox} onClose={close} />}
        </Suspense>
      </ErrorBoundary>
    </section>
  );
}
