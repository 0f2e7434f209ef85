export type Theme = "light" | "dark";

const KEY = "forkyard.theme";

function systemTheme(): Theme {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

export function restoreTheme(): void {
  try {
    const saved = localStorage.getItem(KEY);
    if (saved) document.documentElement.dataset.theme = saved;
  } catch {
    // With storage blocked, the system's theme applies.
  }
}

/** Switches theme. Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const next: Theme = (dataset.theme ?? systemTheme()) === "dark" ? "light" : "dark";
  if (next === systemTheme()) delete dataset.theme;
  else dataset.theme = next;
  try {
    if (dataset.theme) localStorage.setItem(KEY, next);
    else localStorage.removeItem(KEY);
  } catch {
    // With storage blocked, the choice lasts until the page is reloaded.
  }
}
