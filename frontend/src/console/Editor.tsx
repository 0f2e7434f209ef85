import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { cypher } from "@codemirror/legacy-modes/mode/cypher";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";
import { complete } from "./completion";
import type { Schema } from "./values";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--focus)", fontWeight: "600" },
  { tag: tags.string, color: "var(--accent)" },
  { tag: tags.atom, color: "var(--warn)" },
  { tag: tags.standard(tags.variableName), color: "light-dark(#6b46c1, #b9a2f7)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const THEME = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", maxHeight: "14rem" },
  ".cm-content": { minHeight: "5.5rem", padding: "0.5rem 0.25rem", caretColor: "var(--ink)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip": { border: "1px solid var(--line-strong)", backgroundColor: "var(--surface)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    backgroundColor: "var(--bad-soft)",
    textDecoration: "underline wavy var(--bad)",
  },
});

/** Chromium would give text typed over a selection an inline style, which the site's policy forbids. */
const TYPING_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    // The editor's own selection may lag behind this one. Only Chromium gives a shadow root one.
    const selection = (view.root as Partial<Document>).getSelection?.();
    const over = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    if (inputType !== "insertText" || !data || !over || over.collapsed) return false;
    const from = view.posAtDOM(over.startContainer, over.startOffset);
    const to = view.posAtDOM(over.endContainer, over.endOffset);
    view.dispatch({
      changes: { from, to, insert: data },
      selection: { anchor: from + view.state.toText(data).length },
      userEvent: "input.type",
    });
    return true;
  },
});

export interface Mistake {
  /** The query that had it. */
  cypher: string;
  /** In characters, as the server counts them. */
  offset: number;
  message: string;
}

interface Props {
  ref: Ref<{ focus: () => void }>;
  text: string;
  schema: Schema | undefined;
  mistake: Mistake | undefined;
  onChange: (text: string) => void;
  onRun: (text: string) => void;
}

export function Editor({ ref, text, schema, mistake, onChange, onRun }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const typed = useRef<string[]>([]);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(onRun);
  const schemaNow = useEffectEvent(() => schema);
  useImperativeHandle(ref, () => ({ focus: () => view.current?.focus() }));

  useEffect(() => {
    // In a shadow root, CodeMirror needs no <style> element, which the site's policy forbids.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" });
    const made = new EditorView({
      parent: root,
      root,
      extensions: [
        keymap.of([
          { key: "Ctrl-Enter", run: ({ state }) => (run(state.doc.toString()), true) },
          { key: "Meta-Enter", run: ({ state }) => (run(state.doc.toString()), true) },
          ...defaultKeymap.filter(({ key }) => key !== "Escape"),
          ...historyKeymap,
        ]),
        history(),
        bracketMatching(),
        StreamLanguage.define(cypher),
        syntaxHighlighting(COLOURS),
        autocompletion({ override: [(context) => complete(context, schemaNow())], icons: false }),
        placeholder("MATCH (n) RETURN n LIMIT 25"),
        THEME,
        TYPING_OVER,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Cypher", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          typed.current.push(state.doc.toString());
          changed(state.doc.toString());
        }),
      ],
    });
    view.current = made;
    return () => made.destroy();
  }, []);

  useEffect(() => {
    const { state } = view.current!;
    // What was typed comes back as `text`, on a slow device only after the next key.
    const echoed = typed.current.splice(0, typed.current.indexOf(text) + 1).length;
    if (!echoed && state.doc.toString() !== text)
      view.current!.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
    if (!echoed) typed.current = [];
  }, [text]);

  useEffect(() => {
    const marks = [];
    if (mistake?.cypher === text) {
      const at = Math.min([...text].slice(0, mistake.offset).join("").length, text.length - 1);
      const { from, to } = view.current!.state.wordAt(at + 1) ?? { from: at, to: at + 1 };
      marks.push({ from, to, severity: "error" as const, message: mistake.message });
    }
    view.current!.dispatch(setDiagnostics(view.current!.state, marks));
  }, [mistake, text]);

  return <div ref={host} className="input console-editor" />;
}
