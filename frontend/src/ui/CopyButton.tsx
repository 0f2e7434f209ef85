import { useEffect, useId, useState } from "react";
import { Icon } from "./Icon";

/** Copies the text of an element. Plain-http origins have no clipboard API, so it is selected too. */
export function CopyButton({ target, label }: { target: string; label: string }) {
  const [outcome, setOutcome] = useState("");

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(""), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    const element = document.getElementById(target);
    if (!element) return;
    try {
      await navigator.clipboard.writeText(element.textContent);
      setOutcome("Copied");
    } catch {
      getSelection()?.selectAllChildren(element);
      setOutcome(document.execCommand("copy") ? "Copied" : "Selected: copy it now");
    }
  }

  return (
    <button type="button" className="button compact" onClick={() => void copy()}>
      <Icon name={outcome ? "check" : "copy"} />
      <span aria-live="polite">{outcome || label}</span>
    </button>
  );
}

export function TextToCopy({ text, label = "Copy link" }: { text: string; label?: string }) {
  const id = useId();
  return (
    <div className="to-copy">
      <code id={id}>{text}</code>
      <CopyButton target={id} label={label} />
    </div>
  );
}
