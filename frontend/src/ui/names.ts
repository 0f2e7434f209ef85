/** The names that a form can suggest: the lists in a scenario's picture, such as its stations. */
import { createContext } from "react";
import { isRecord } from "../lib/records";

const SUGGESTIONS = 8;

/** The picture tool's data. */
export const PictureContext = createContext<unknown>(undefined);

export interface Name {
  /** What is sent. */
  id: string;
  about: string;
}

const words = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const textIn = (value: unknown) => (typeof value === "string" ? value : "");

/** An airport goes by its code, a station by its name and lines, and the rest by their ids. */
function nameOf({ id, code, name, routes }: Record<string, unknown>): Name {
  if (code) return { id: textIn(code), about: textIn(name) };
  if (name && Array.isArray(routes))
    return { id: `${textIn(name)} (${routes.join(", ")})`, about: "" };
  return { id: textIn(id), about: textIn(name) };
}

/** Those that have a word beginning with each word that was typed. */
export function suggestNames(picture: unknown, lists: string[], text: string): Name[] {
  const typed = words(text);
  const items = lists.flatMap((list): unknown[] =>
    isRecord(picture) && Array.isArray(picture[list]) ? picture[list] : [],
  );
  const names = new Map(
    items
      .filter(isRecord)
      .map(nameOf)
      .map((name) => [name.id, name]),
  );
  const exact = (own: string[]) => typed.filter((word) => own.includes(word)).length;
  return [...names.values()]
    .map((name) => ({ name, own: words(`${name.id} ${name.about}`) }))
    .filter(({ own }) => typed.every((word) => own.some((each) => each.startsWith(word))))
    .sort((a, b) => exact(b.own) - exact(a.own))
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}
