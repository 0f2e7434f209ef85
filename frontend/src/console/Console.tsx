import "./console.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useId, useRef, type KeyboardEvent } from "react";
import { api, body } from "../api/client";
import { withId } from "../api/queries";
import type { Sandbox } from "../api/types";
import { useDraft } from "../lib/drafts";
import { formatNumber } from "../lib/format";
import { BusyButton } from "../ui/BusyButton";
import { Icon } from "../ui/Icon";
import { ErrorNotice, Loading } from "../ui/States";
import { Result } from "./Result";
import { SchemaList } from "./SchemaList";

interface Props {
  sandbox: Sandbox;
  /** The room shows an earlier moment. */
  past: boolean;
  open: boolean;
  onClose: () => void;
}

/** It stays mounted while it is closed, and so keeps its query and its rows. */
export default function Console({ sandbox: { id, revision }, past, open, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const editor = useRef<HTMLTextAreaElement>(null);
  const [title, help] = [useId(), useId()];
  const [cypher, setCypher] = useDraft("console.cypher", "");

  useEffect(() => {
    if (!open) return dialog.current?.close();
    if (!dialog.current?.open) dialog.current?.showModal();
    // On a phone, the keyboard would cover the examples.
    if (matchMedia("(pointer: fine)").matches) editor.current?.focus();
  }, [open]);

  const schema = useQuery({
    queryKey: ["console-schema", id, revision],
    queryFn: () => body(api.GET("/api/v1/sandboxes/{id}/schema", withId(id))),
    enabled: open,
    staleTime: Infinity,
    placeholderData: (earlier) => earlier,
  });
  const ask = useMutation({
    mutationFn: (text: string) =>
      body(api.POST("/api/v1/sandboxes/{id}/query", { ...withId(id), body: { cypher: text } })),
  });
  const [answer, limits] = [ask.data, schema.data?.limits];

  function runChosen(text: string) {
    setCypher(text);
    ask.mutate(text);
    editor.current?.scrollIntoView({ block: "center" });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!ask.isPending) ask.mutate(cypher);
  }

  return (
    <dialog ref={dialog} className="dialog card console" aria-labelledby={title} onClose={onClose}>
      <div className="console-heading">
        <div>
          <h2 id={title}>Query console</h2>
          <p className="muted small">
            Read-only Cypher on this sandbox{past && ", as it is now and not at the moment on show"}
            .
          </p>
        </div>
        <button type="button" className="button quiet square" aria-label="Close" onClick={onClose}>
          <Icon name="cross" />
        </button>
      </div>
      <div className="console-body">
        <div className="console-work">
          <textarea
            ref={editor}
            className="input"
            aria-label="Cypher"
            aria-describedby={help}
            placeholder="MATCH (n) RETURN n LIMIT 25"
            rows={5}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={cypher}
            onChange={({ target }) => setCypher(target.value)}
            onKeyDown={onKeyDown}
          />
          <div className="console-run">
            <BusyButton
              className="primary"
              icon="play"
              busy={ask.isPending}
              onClick={() => ask.mutate(cypher)}
            >
              Run
            </BusyButton>
            <p id={help} className="muted small">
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
          {answer && (
            <Result key={ask.submittedAt} rows={answer.data} query={answer.queries[0]!} hideQuery />
          )}
          {ask.isIdle && (
            <p className="empty console-welcome">Write a query, or choose an example.</p>
          )}
        </div>
        <div className="console-schema">
          <ErrorNotice error={schema.error} retry={schema.refetch} />
          {schema.isLoading && <Loading>Reading the schema…</Loading>}
          {schema.data && <SchemaList schema={schema.data} onRun={runChosen} />}
        </div>
      </div>
    </dialog>
  );
}
