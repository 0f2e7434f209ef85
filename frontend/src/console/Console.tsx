import "./console.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useId, useMemo, useRef } from "react";
import { readTool } from "../api/answers";
import { api, body } from "../api/client";
import { ApiError, hasCode } from "../api/problem";
import { withId } from "../api/queries";
import type { Answer } from "../api/types";
import { useDraft } from "../lib/drafts";
import { formatNumber, humanize } from "../lib/format";
import { write } from "../shell/answers";
import type { Live } from "../shell/useLiveRoom";
import { BusyButton } from "../ui/BusyButton";
import { Choice } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { ErrorNotice, Loading } from "../ui/States";
import { ChangeView } from "./ChangeView";
import { Editor } from "./Editor";
import { foundIn } from "./found";
import { Result } from "./Result";
import { SchemaList } from "./SchemaList";
import type { Rows } from "./values";

const SANDBOX = "sandbox";
const HISTORY = 30;
/** The statements that evidence gives a visitor's own query. */
const OWN = ["console", "own_query"];

interface Asked {
  cypher: string;
  graph: string;
  how: "read" | "try" | "commit";
}

interface Props {
  live: Live;
  /** The room lets the sandbox be changed now. */
  changeable: boolean;
  open: boolean;
  onClose: () => void;
}

/** Where the scenario takes writing Cypher, a query that turns out to write is tried on a fork. */
async function send(id: string, asked: Asked, writable: boolean): Promise<[Asked, Answer]> {
  const { cypher, graph, how } = asked;
  if (how === "commit") return [asked, await write(id, "cypher", { cypher })];
  if (how === "try") return [asked, await readTool(id, "try_cypher", { cypher })];
  try {
    const request = { ...withId(id), body: { cypher, graph } };
    return [asked, await body(api.POST("/api/v1/sandboxes/{id}/query", request))];
  } catch (error) {
    if (!writable || !hasCode(error, "query_not_allowed")) throw error;
    return send(id, { ...asked, how: "try" }, writable);
  }
}

/** It stays mounted while it is closed, and so keeps its query and its rows. */
export default function Console({ live, changeable, open, onClose }: Props) {
  const { id, revision } = live.sandbox;
  const dialog = useRef<HTMLDialogElement>(null);
  const editor = useRef<{ focus: () => void }>(null);
  const work = useRef<HTMLDivElement>(null);
  const title = useId();
  const [cypher, setCypher] = useDraft("console.cypher", "");
  const [graph, setGraph] = useDraft("console.graph", SANDBOX);
  const [history, setHistory] = useDraft<Omit<Asked, "how">[]>("console.history", []);
  const takesWrites = live.scenario.tools.some(({ name }) => name === "try_cypher");
  const writable = takesWrites && graph === SANDBOX;

  useEffect(() => {
    if (!open) return dialog.current?.close();
    if (!dialog.current?.open) dialog.current?.showModal();
    // On a phone, the keyboard would cover the examples.
    if (matchMedia("(pointer: fine)").matches) editor.current?.focus();
  }, [open]);

  const schema = useQuery({
    queryKey: ["console-schema", id, graph, graph === SANDBOX && revision],
    queryFn: () =>
      body(
        api.GET("/api/v1/sandboxes/{id}/schema", { params: { path: { id }, query: { graph } } }),
      ),
    enabled: open,
    staleTime: Infinity,
    placeholderData: (earlier) => earlier,
  });
  const ask = useMutation({
    mutationFn: (asked: Asked) => send(id, asked, takesWrites && asked.graph === SANDBOX),
    onSuccess: ([, answer]) => live.showFound(foundIn(answer.data as Rows), answer.revision),
  });
  const [asked, answer] = ask.data ?? [];
  const rows = answer?.data as Rows | undefined;
  const { limits, graphs = [] } = schema.data ?? {};
  const mistake = useMemo(() => {
    const offset = ask.error instanceof ApiError ? ask.error.problem.offset : undefined;
    if (offset === undefined || !ask.variables) return undefined;
    return { cypher: ask.variables.cypher, offset, message: ask.error!.message };
  }, [ask.error, ask.variables]);

  function run(text: string, how: Asked["how"] = "read") {
    if (ask.isPending) return;
    const others = history.filter((each) => each.cypher !== text);
    if (text.trim()) setHistory([{ cypher: text, graph }, ...others].slice(0, HISTORY));
    ask.mutate({ cypher: text, graph, how });
  }

  function bringUp(text: string) {
    setCypher(text);
    work.current?.scrollIntoView({ block: "start" });
  }

  return (
    <dialog ref={dialog} className="dialog card console" aria-labelledby={title} onClose={onClose}>
      <div className="console-heading">
        <div>
          <h2 id={title}>Query console</h2>
          <p className="muted small">
            {writable ? "Cypher" : "Read-only Cypher"} on{" "}
            {graph === SANDBOX ? "this sandbox" : "a graph that all copies share"}
            {live.timeline.past &&
              graph === SANDBOX &&
              ", as it is now and not at the moment on show"}
            .
          </p>
        </div>
        <button type="button" className="button quiet square" aria-label="Close" onClick={onClose}>
          <Icon name="cross" />
        </button>
      </div>
      <div className="console-body">
        <div ref={work} className="console-work">
          <Editor
            ref={editor}
            text={cypher}
            schema={schema.data}
            mistake={mistake}
            onChange={setCypher}
            onRun={run}
          />
          <div className="console-run">
            <BusyButton
              className="primary"
              icon="play"
              busy={ask.isPending}
              onClick={() => run(cypher)}
            >
              Run
            </BusyButton>
            {writable && (
              <BusyButton icon="fork" busy={ask.isPending} onClick={() => run(cypher, "try")}>
                Try it on a fork
              </BusyButton>
            )}
            {live.found && answer && (
              <button type="button" className="button quiet" onClick={onClose}>
                <Icon name="eye" />
                See it in the room
              </button>
            )}
            <p className="muted small">
              <span className="console-keys">Ctrl+Enter runs it. </span>
              {limits && `Up to ${limits.seconds} s and ${formatNumber(limits.rows)} rows.`}
            </p>
          </div>
          <p role="status" className="visually-hidden">
            {answer?.summary}
          </p>
          <ErrorNotice error={ask.error} />
          {ask.isPending && <Loading>Running…</Loading>}
          {answer && answer.revision < revision && (
            <p className="muted small">
              The sandbox has changed since these rows were read, at revision {answer.revision}.
            </p>
          )}
          {answer && asked && asked.how !== "read" && (
            <ChangeView
              answer={answer}
              onCommit={
                asked.how === "try" &&
                changeable &&
                asked.cypher === cypher &&
                answer.revision >= revision
                  ? () => run(cypher, "commit")
                  : undefined
              }
            />
          )}
          {answer && rows && (asked?.how === "read" || rows.columns.length > 0) && (
            <Result
              key={ask.submittedAt}
              rows={rows}
              query={answer.queries.find(({ statement }) => OWN.includes(statement)) ?? cypher}
              hideQuery
            />
          )}
          {ask.isIdle && (
            <p className="empty console-welcome">Write a query, or choose an example.</p>
          )}
        </div>
        <div className="console-schema">
          {graphs.length > 1 && (
            <Choice
              label="Graph"
              value={graph}
              options={graphs.map((name) => [name, humanize(name)])}
              onChange={setGraph}
            />
          )}
          <ErrorNotice error={schema.error} retry={schema.refetch} />
          {schema.isLoading && <Loading>Reading the schema…</Loading>}
          {schema.data && (
            <SchemaList
              schema={schema.data}
              onRun={(text) => {
                bringUp(text);
                run(text);
              }}
            />
          )}
          {history.length > 0 && (
            <section aria-label="History of queries" className="console-history">
              <h3 className="eyebrow">History</h3>
              {history.map((each) => (
                <button
                  key={each.cypher}
                  type="button"
                  className="link"
                  title={each.cypher}
                  onClick={() => {
                    setGraph(each.graph);
                    bringUp(each.cypher);
                  }}
                >
                  {each.cypher}
                </button>
              ))}
            </section>
          )}
        </div>
      </div>
    </dialog>
  );
}
