import { useState } from "react";
import { api, body } from "../api/client";
import { queryClient, sandboxesQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { seatsQuery } from "../classes/learner/seats";
import { formatMoment } from "../lib/format";
import { BusyButton } from "../ui/BusyButton";
import { TextToCopy } from "../ui/CopyButton";
import { ErrorNotice } from "../ui/States";
import { useSeatQuestion } from "./useSeatQuestion";

export function RecoveryLink() {
  const [link, setLink] = useState<Schemas["Link"]>();
  const make = useSeatQuestion(
    async (bring_seats) =>
      setLink(await body(api.POST("/api/v1/recovery-links", { body: { bring_seats } }))),
    // This browser has left any seat that was not to go along.
    async () => {
      await queryClient.invalidateQueries({ queryKey: seatsQuery.queryKey });
      await queryClient.invalidateQueries({ queryKey: sandboxesQuery.queryKey });
    },
  );
  return (
    <section className="panel card stack">
      <h2>Continue on another device</h2>
      <p className="muted">
        A recovery link brings these sandboxes to another browser. Whoever opens it can use and
        delete them, so keep it to yourself.
      </p>
      {link ? (
        <div className="stack" role="status">
          <TextToCopy text={`${location.origin}/recover#${link.code}`} />
          <p className="muted small">Works until {formatMoment(link.expires_at)}.</p>
        </div>
      ) : (
        <div>
          <BusyButton icon="link" busy={make.isPending} onClick={make.mutate}>
            Make a recovery link
          </BusyButton>
        </div>
      )}
      <ErrorNotice error={make.error} />
      {make.question}
    </section>
  );
}
