/** What has been typed and not yet sent. It outlasts a closed dialog and a reload of this tab. */
import { useState } from "react";

const PREFIX = "forkyard.draft ";
const keyOf = (name: string) => `${PREFIX}${location.pathname} ${name}`;

/** With storage blocked or full, a draft lasts only as long as its form. */
function inStorage<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/**
 * `useState` for a field, named as "form.field" and kept for this page. The value must be JSON,
 * and no secret.
 */
export function useDraft<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = keyOf(name);
  const read = () => ({
    key,
    kept: inStorage((storage) => JSON.parse(storage.getItem(key) ?? "[]") as [Value?]) ?? [],
  });
  const [state, setState] = useState(read);
  if (state.key !== key) setState(read());
  function set(value: Value) {
    const kept: [Value?] = value === undefined ? [] : [value];
    inStorage((storage) => storage.setItem(key, JSON.stringify(kept)));
    setState({ key, kept });
  }
  return [state.kept.length ? (state.kept[0] as Value) : initial, set];
}

function discardFrom(prefix: string): void {
  inStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(prefix)) storage.removeItem(key);
  });
}

/** For a form that has been sent or cancelled. It starts afresh when it is next mounted. */
export const discardDraft = (form: string): void => discardFrom(keyOf(`${form}.`));

/** The next person at this computer must not find them. */
export const discardAllDrafts = (): void => discardFrom(PREFIX);
