import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { BusyButton } from "./BusyButton";

interface Props {
  label: string;
  busy: boolean;
  onFile: (file: File) => void;
  children: ReactNode;
}

/** Takes one file, from a picker or dropped anywhere: a near miss would have the browser open it. */
export function FileDrop({ label, busy, onFile, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    const file = event.dataTransfer.files[0];
    if (event.type === "drop" && file && !busy) onFile(file);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <div className="file-drop" data-over={over}>
      <BusyButton icon="upload" busy={busy} onClick={() => input.current?.click()}>
        {label}
      </BusyButton>
      <p className="muted small">{children}</p>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // Otherwise, choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </div>
  );
}
