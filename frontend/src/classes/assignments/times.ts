/** Deadlines are in the class's time zone, wherever the reader is. */

export const formatIn = (iso: string, timeZone: string): string =>
  new Date(iso).toLocaleString(undefined, {
    timeZone,
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** For a `datetime-local` field. The server gives times in the class's zone, and reads them so. */
export const onTheWall = (iso: string | null | undefined): string => iso?.slice(0, 16) ?? "";

export const ownZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
