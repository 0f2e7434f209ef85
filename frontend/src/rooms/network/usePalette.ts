import { useSyncExternalStore } from "react";
import { useMediaQuery } from "../../lib/hooks";
import { PALETTES, type Palette } from "./scene";

function onThemeChange(notify: () => void) {
  const observer = new MutationObserver(notify);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}

/** WebGL can't read the page's colours, so the theme is followed here. */
export function usePalette(): Palette {
  const chosen = useSyncExternalStore(onThemeChange, () => document.documentElement.dataset.theme);
  const prefersDark = useMediaQuery("(prefers-color-scheme: dark)");
  return PALETTES[(chosen ? chosen === "dark" : prefersDark) ? "dark" : "light"];
}
