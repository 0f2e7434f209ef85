import { flushSync } from "react-dom";
import { prefersStillness } from "../../lib/hooks";
import type { Room } from "../room";

export function goTo(id: string, block: ScrollLogicalPosition = "start"): void {
  const element = document.getElementById(id);
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block, behavior: prefersStillness() ? "auto" : "smooth" });
}

/** Opens a step in the rail and takes the reader there. */
export function showStep(room: Room, number: number): void {
  flushSync(() => room.selectStep(number));
  goTo(`step-${number}`);
}
