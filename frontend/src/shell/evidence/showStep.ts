import { flushSync } from "react-dom";
import { prefersStillness } from "../../lib/hooks";
import type { Room } from "../room";

export function goTo(id: string): void {
  const element = document.getElementById(id);
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "start", behavior: prefersStillness() ? "auto" : "smooth" });
}

/** Opens a step in the rail and takes the reader there. */
export function showStep(room: Room, number: number): void {
  flushSync(() => room.selectStep(number));
  goTo(`step-${number}`);
}
