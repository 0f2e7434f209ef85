import { useLocationProperty } from "wouter/use-browser-location";

/** The code of the link that led here. A link pasted into a sentence often takes the full stop. */
export const useLinkCode = (): string =>
  useLocationProperty(() => location.hash.slice(1)).replace(/[.,;)]+$/, "");

/** In fours, to be read aloud. The server ignores the spaces. */
export const spaced = (code: string): string => code.replace(/(.{4})(?=.)/g, "$1 ");
