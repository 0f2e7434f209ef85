import { useEffect, useEffectEvent, useState } from "react";
import { queryClient } from "../api/queries";
import { follow, socketUrl } from "../api/socket";

/**
 * Listens to a socket that keeps a query up to date, and says whether it has dropped.
 * A closed socket doesn't say why, so the query then asks over HTTP, which does.
 */
export function useFeed<Message>(
  path: string | undefined,
  queryKey: readonly unknown[],
  onMessage: (message: Message) => void,
): boolean {
  const [dropped, setDropped] = useState(false);
  const hear = useEffectEvent(onMessage);
  const ask = useEffectEvent(
    () => void queryClient.refetchQueries({ queryKey, exact: true }, { cancelRefetch: false }),
  );
  useEffect(() => {
    if (!path) return;
    return follow<Message>({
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
