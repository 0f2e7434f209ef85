import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { useLocationProperty } from "wouter/use-browser-location";
import { useSeatQuestion } from "../account/useSeatQuestion";
import { api, body } from "../api/client";
import { forgetVisitor, meQuery } from "../api/queries";
import { BusyButton } from "../ui/BusyButton";
import { ErrorNotice, Notice, StatePage } from "../ui/States";

export function RecoverPage() {
  const [, navigate] = useLocation();
  // The code rides in the fragment, which browsers leave out of requests, and so out of logs.
  const code = useLocationProperty(() => location.hash.slice(1));
  const me = useQuery(meQuery).data;
  const recover = useSeatQuestion(
    (bring_seats) => body(api.POST("/api/v1/recoveries", { body: { code, bring_seats } })),
    async () => {
      await forgetVisitor();
      navigate("/sandboxes", { replace: true });
    },
  );

  if (!code) {
    return (
      <StatePage icon="link" title="This recovery link is incomplete">
        <p className="muted">
          Copy the whole link from My sandboxes on your other device, with the part after the #.
        </p>
      </StatePage>
    );
  }
  return (
    <StatePage icon="link" title="Bring your sandboxes here">
      <p className="muted">
        This browser will open the same sandboxes as the one that made the link.
      </p>
      {me?.visitor && (
        <Notice tone="warn" title="Go on only if you made this link yourself">
          <p>
            {me.signed_in
              ? "This browser will leave your account. The account keeps its sandboxes."
              : "The sandboxes in this browser will join them, and the other device will see them too."}
          </p>
        </Notice>
      )}
      <div className="row">
        <BusyButton className="primary" busy={recover.isPending} onClick={() => recover.mutate()}>
          Recover my sandboxes
        </BusyButton>
        <Link href="/" replace className="button">
          Not now
        </Link>
      </div>
      <ErrorNotice error={recover.error} />
      {recover.question}
    </StatePage>
  );
}
