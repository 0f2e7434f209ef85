import { lazy, Suspense, useState } from "react";
import type { Live } from "../shell/useLiveRoom";
import { ErrorBoundary } from "../ui/ErrorBoundary";

const Console = lazy(() => import("./Console"));

/** The console's code is fetched at the first press. */
export function ConsoleButton(props: { live: Live; changeable: boolean }) {
  const [open, setOpen] = useState<boolean>();
  return (
    <ErrorBoundary
      fallback={
        <button className="button compact" onClick={() => location.reload()}>
          Reload to query
        </button>
      }
    >
      <button className="button quiet compact" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Query
      </button>
      {open !== undefined && (
        <Suspense>
          <Console {...props} open={open} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </ErrorBoundary>
  );
}
