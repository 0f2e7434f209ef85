import { useEffect } from "react";
import { queryClient, refreshSandbox, sandboxesQuery, sandboxQuery } from "../api/queries";
import type { Sandbox } from "../api/types";
import { useSecondsUntil } from "../lib/clock";
import { formatMoment, formatSpan } from "../lib/format";
import { Notice } from "../ui/States";

const WARNING_SECONDS = 300;
const RECHECK_MS = 3000;

export function Lifetime({ sandbox }: { sandbox: Sandbox }) {
  if (!sandbox.kept_with) return <Countdown sandbox={sandbox} />;
  return <p className="lifetime muted small">Kept as long as the {sandbox.kept_with} exists</p>;
}

function Countdown({ sandbox }: { sandbox: Sandbox }) {
  const idle = useSecondsUntil(sandbox.expires_at);
  const final = useSecondsUntil(sandbox.final_expires_at);
  return (
    <p
      className="lifetime muted small"
      title={`Kept until ${formatMoment(sandbox.final_expires_at)} at the latest`}
    >
      {idle < final - 60 ? (
        <>
          Expires in {formatSpan(idle)} if unused<span>, {formatSpan(final)} at most</span>
        </>
      ) : (
        `Expires in ${formatSpan(Math.min(idle, final))}`
      )}
    </p>
  );
}

/** Learns whether a sandbox has really expired, from the list, because reading it would renew it. */
async function checkExpiry(id: string): Promise<void> {
  const sandboxes = await queryClient.fetchQuery(sandboxesQuery);
  const renewed = sandboxes.find((sandbox) => sandbox.id === id);
  if (renewed) queryClient.setQueryData(sandboxQuery(id).queryKey, renewed);
  else await queryClient.invalidateQueries({ queryKey: sandboxQuery(id).queryKey, exact: true });
}

export function ExpiryWarning({ sandbox }: { sandbox: Sandbox }) {
  const left = useSecondsUntil(sandbox.expires_at);
  const due = left <= 0;

  useEffect(() => {
    if (!due) return;
    const check = () => void checkExpiry(sandbox.id).catch(() => undefined);
    check();
    const timer = setInterval(check, RECHECK_MS);
    return () => clearInterval(timer);
  }, [due, sandbox.id]);

  if (left > Math.min(WARNING_SECONDS, sandbox.idle_seconds / 2)) return null;
  const renewable = Date.parse(sandbox.expires_at) < Date.parse(sandbox.final_expires_at);
  return (
    <Notice tone="warn" icon="clock" title={`This sandbox expires in ${formatSpan(left)}`}>
      {renewable ? (
        <button className="button compact" onClick={() => void refreshSandbox(sandbox.id)}>
          Keep it
        </button>
      ) : (
        <p>It has reached its longest lifetime. Export it, or sign in to keep it.</p>
      )}
    </Notice>
  );
}
