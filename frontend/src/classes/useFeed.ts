import type { DataTag, QueryKey } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { queryClient } from "../api/queries";
import { follow, socketUrl } from "../api/socket";

type Ping = { type: "ping" };

/**
 * Listens to a socket that keeps a query up to date, and says whether it has dropped.
 * A closed socket doesn't say why, so the query then asks over HTTP, which does.
 */
export function useFeed<News extends { type: string }, Data>(
  path: string | undefined,
  queryKey: DataTag<QueryKey, Data, Error>,
  apply: (news: News, known: Data | undefined) => Data | undefined,
): boolean {
  const [dropped, setDropped] = useState(false);
  const hear = useEffectEvent((message: News | Ping) => {
    if (message.type === "ping") return;
    // An answer that set out earlier must not overwrite this.
    void queryClient
      .cancelQueries({ queryKey })
      .then(() =>
        queryClient.setQueryData<Data>(queryKey, (known) => apply(message as News, known)),
      );
  });
  const ask = useEffectEvent(
    () => void queryClient.refetchQueries({ queryKey, exact: true }, { cancelRefetch: false }),
  );
  useEffect(() => {
    if (!path) return;
    return follow<News | Ping>({
      url: () => socketUrl(path),
      onMessage: (message) => hear(message),
      onOpen: () => setDropped(false),
      onDrop: () => {
        setDropped(true);
        ask();
      },
    });
  }, [path]);
  return dropped;
}
