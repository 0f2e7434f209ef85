import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, body } from "../api/client";
import { isGone } from "../api/problem";
import { sharedRunQuery } from "../api/queries";
import { useLinkCode } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Icon } from "../ui/Icon";
import { ErrorNotice, ErrorPage, Loading, StatePage } from "../ui/States";
import { useOpenCopy } from "./launch";
import { ReadOnlyRoom } from "./ReadOnlyRoom";

const copy = (token: string) =>
  body(api.POST("/api/v1/shares/{token}/copy", { params: { path: { token } } }));

export function SharedPage() {
  const token = useLinkCode();
  const view = useQuery({ ...sharedRunQuery(token), enabled: token !== "" });

  if (!token || isGone(view.error)) {
    return (
      <StatePage icon="link" title="This link no longer works">
        <p className="muted">
          It was revoked, its sandbox has expired, or part of it is missing. Ask whoever sent it for
          a new one.
        </p>
        <Link href="/" className="button primary">
          Start a sandbox of your own
        </Link>
      </StatePage>
    );
  }
  if (view.error) return <ErrorPage error={view.error} retry={view.refetch} />;
  if (!view.data) return <Loading>Opening the shared run…</Loading>;
  return (
    <ErrorBoundary key={token}>
      <ReadOnlyRoom view={view.data} banner={<SharedBanner token={token} />} />
    </ErrorBoundary>
  );
}

function SharedBanner({ token }: { token: string }) {
  const open = useOpenCopy(copy);
  return (
    <div className="banner source-banner shared">
      <Icon name="link" />
      <p>
        <strong>Shared run</strong> Read-only
      </p>
      <BusyButton
        className="primary compact"
        busy={open.isPending}
        onClick={() => open.mutate(token)}
      >
        Open my own copy
      </BusyButton>
      <ErrorNotice error={open.error} />
    </div>
  );
}
