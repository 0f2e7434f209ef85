import { useEffect, useState } from "react";

let offset = 0;

/** Lifetimes are the server's, so a device with a wrong clock borrows the server's. */
export function syncClock(dateHeader: string | null): void {
  const skew = Date.parse(dateHeader ?? "") - Date.now();
  // The header is only good to a second or two.
  if (!Number.isNaN(skew)) offset = Math.abs(skew) > 5000 ? skew : 0;
}

export const serverNow = (): number => Date.now() + offset;

export function useSecondsUntil(iso: string): number {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    const timer = setInterval(() => setNow(serverNow()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (Date.parse(iso) - now) / 1000;
}
