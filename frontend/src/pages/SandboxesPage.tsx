import { useMutation, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import { RecoveryLink } from "../account/RecoveryLink";
import { api, body } from "../api/client";
import { isGone } from "../api/problem";
import { meQuery, queryClient, sandboxesQuery, scenariosQuery, withId } from "../api/queries";
import type { Sandbox } from "../api/types";
import { plural, formatMoment } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { Lifetime } from "../shell/Lifetime";
import { ExportButton } from "../shell/sharing/ExportButton";
import { Opener } from "../ui/Actions";
import { BusyButton } from "../ui/BusyButton";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";
import { ErrorNotice, Loading, Notice } from "../ui/States";
import { ImportSandbox } from "./ImportSandbox";
import { isUntouched, useLaunch } from "./launch";
import { RenameSandbox } from "./RenameSandbox";

const MySeats = lazy(() => import("../classes/learner/MySeats"));

const LIST_REFRESH_MS = 30_000;

export function SandboxesPage() {
  useTitle("My sandboxes");
  const me = useQuery(meQuery);
  const scenarios = useQuery(scenariosQuery).data ?? [];
  const list = useQuery({
    ...sandboxesQuery,
    enabled: me.data?.visitor === true,
    refetchInterval: LIST_REFRESH_MS,
  });
  const launch = useLaunch();
  const error = me.error ?? list.error;
  // Those of a seat are listed with it, and count against no limit.
  const sandboxes = me.data?.visitor === false ? [] : list.data?.filter(({ seat_id }) => !seat_id);

  return (
    <div className="page stack">
      <div className="page-heading">
        <div>
          <h1>My sandboxes</h1>
          <p className="muted">
            Private copies, each with its own history.
            {sandboxes &&
              me.data &&
              ` You are using ${sandboxes.length} of ${me.data.sandbox_limit}.`}
            {me.data?.signed_in === false && " Sign in to keep them for good."}
          </p>
        </div>
        <div className="row">
          {scenarios.map(({ id }) => (
            <BusyButton
              key={id}
              icon="plus"
              aria-label={`New ${id} sandbox`}
              busy={launch.isPending}
              onClick={() => launch.mutate({ scenario: id, reuse: false, headline: false })}
            >
              New {id}
            </BusyButton>
          ))}
        </div>
      </div>
      <ErrorNotice error={launch.error} />
      {me.data?.signed_in && sandboxes?.some(({ kept_with }) => !kept_with) && (
        <Notice tone="warn" icon="clock" title="Your account has no room to keep them all">
          <p>Those that show an expiry will be kept once you delete others.</p>
        </Notice>
      )}
      {me.data?.visitor && !error && (
        <Suspense>
          <MySeats />
        </Suspense>
      )}
      {error ? (
        <ErrorNotice error={error} retry={() => queryClient.refetchQueries({ type: "active" })} />
      ) : !sandboxes ? (
        <Loading>Finding your sandboxes…</Loading>
      ) : sandboxes.length ? (
        <>
          <ul className="sandboxes card" aria-label="Sandboxes">
            {sandboxes.map((sandbox) => (
              <SandboxRow key={sandbox.id} sandbox={sandbox} onDeleted={launch.reset} />
            ))}
          </ul>
          <RecoveryLink />
        </>
      ) : (
        <div className="card">
          <div className="state">
            <Icon name="fork" />
            <h2>No sandboxes yet</h2>
            <p className="muted">
              Have some on another device? Make a recovery link there, and open it here.
            </p>
            <Link href="/" className="button primary">
              Start from the front page
            </Link>
          </div>
        </div>
      )}
      <p className="muted">
        In a class? <Link href="/join">Join with its code</Link>, or{" "}
        <Link href="/seat">get back to your seat</Link>.
      </p>
      <ImportSandbox />
    </div>
  );
}

function SandboxRow({ sandbox, onDeleted }: { sandbox: Sandbox; onDeleted: () => void }) {
  const [asking, setAsking] = useState(false);
  const title = sandbox.name ?? sandbox.about.title;
  const earlier = sandbox.events - sandbox.recent.length;
  const remove = useMutation({
    mutationFn: () =>
      body(api.DELETE("/api/v1/sandboxes/{id}", withId(sandbox.id))).catch((error: unknown) => {
        if (!isGone(error)) throw error;
      }),
    onSuccess: async () => {
      queryClient.removeQueries({ queryKey: ["sandbox", sandbox.id] });
      onDeleted();
      await queryClient.invalidateQueries(sandboxesQuery);
      document.querySelector("main")?.focus();
    },
  });

  return (
    <li>
      <div id={sandbox.id}>
        <h2>
          {title} {isUntouched(sandbox) && <span className="tag">Untouched</span>}{" "}
          {sandbox.imported && <span className="tag warn">Imported</span>}{" "}
          {sandbox.hibernating && <span className="tag">Hibernating</span>}
        </h2>
        {sandbox.events > 0 && (
          <p className="small">
            {sandbox.recent.join(". ")}
            {sandbox.recent.length > 0 && ". "}
            {earlier > 0 &&
              `${plural(earlier, sandbox.recent.length ? "earlier change" : "change")}.`}
          </p>
        )}
        <p className="muted small">
          {sandbox.name && `${sandbox.about.title}. `}
          {sandbox.about.upload && `The dataset ${sandbox.dataset}. `}
          Opened {formatMoment(sandbox.created_at)}.
          {sandbox.imported && " The figures that came with it weren't computed here."}
          {sandbox.hibernating && " It wakes when you open it, just as you left it."}
        </p>
        <Lifetime sandbox={sandbox} />
      </div>
      <div className="row">
        <Link
          href={`/sandboxes/${sandbox.id}`}
          className="button primary"
          aria-describedby={sandbox.id}
        >
          Open
        </Link>
        <Opener label="Rename" aria-label={`Rename ${title}`}>
          {(close) => <RenameSandbox sandbox={sandbox} onClose={close} />}
        </Opener>
        <ExportButton id={sandbox.id} aria-describedby={sandbox.id} />
        <button className="button" aria-describedby={sandbox.id} onClick={() => setAsking(true)}>
          <Icon name="trash" />
          Delete
        </button>
      </div>
      {asking && (
        <Confirm
          title="Delete this sandbox?"
          action="Delete sandbox"
          dismiss="Keep it"
          busy={remove.isPending}
          error={remove.error}
          onConfirm={() => remove.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>Its runs, plans, receipts and shared links go with it. This can't be undone.</p>
        </Confirm>
      )}
    </li>
  );
}
