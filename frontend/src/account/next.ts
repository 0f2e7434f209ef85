const REMEMBERED = "after-sign-in";
const REMEMBER_MS = 3_600_000;
const SITE = "https://site.invalid";

/** The path, if it stays on this site however a browser reads it. */
export function sameSitePath(path: string | null): string | null {
  if (!path?.startsWith("/")) return null;
  try {
    const { origin, pathname, search, hash } = new URL(path, SITE);
    return origin === SITE && !pathname.startsWith("//") ? pathname + search + hash : null;
  } catch {
    return null;
  }
}

export const nextIn = (search: string): string | null =>
  sameSitePath(new URLSearchParams(search).get("next"));

export const withNext = (page: string, next: string | null): string =>
  next ? `${page}?${new URLSearchParams({ next })}` : page;

/** A mailed link opens in a new tab, which learns from this where the person was going. */
export function rememberNext(next: string | null): void {
  try {
    if (next) localStorage.setItem(REMEMBERED, JSON.stringify([next, Date.now() + REMEMBER_MS]));
    else localStorage.removeItem(REMEMBERED);
  } catch {
    // With storage blocked, they arrive at their sandboxes instead.
  }
}

export function takeRememberedNext(): string | null {
  try {
    const [next, until] = JSON.parse(localStorage.getItem(REMEMBERED) ?? "") as [string, number];
    rememberNext(null);
    return Date.now() < until ? sameSitePath(next) : null;
  } catch {
    return null;
  }
}
