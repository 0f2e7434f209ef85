import { clock } from "../../lib/format";
import { Combobox } from "../../ui/Combobox";
import type { Flight } from "./types";

const SUGGESTIONS = 8;

export interface Named {
  id: string;
  about: string;
}

export const namedFlights = (flights: Iterable<Flight>): Named[] =>
  [...flights].map(({ id, origin, destination, departs, tail }) => ({
    id,
    about: `${origin}–${destination} ${clock(departs)} ${tail ?? ""}`,
  }));

/** The id that a text names: as typed, in any case, or as the one airport of that city. */
export function idOf(among: Named[], text: string): string | undefined {
  const plain = (words: string) => words.replaceAll(" ", "").toLowerCase();
  const [only, other] = among.filter(({ about }) => plain(about) === plain(text));
  const exact = among.find(({ id }) => id === text.trim());
  return (exact ?? among.find(({ id }) => plain(id) === plain(text)) ?? (other ? undefined : only))
    ?.id;
}

export const unknown = (what: string, text: string): Error =>
  new Error(
    text.trim()
      ? `There is no ${what} “${text.trim()}”. Pick one from the list.`
      : `Name the ${what}.`,
  );

interface Props {
  label: string;
  among: Named[];
  text: string;
  onChange: (text: string) => void;
  /** It suggests nothing until something is typed. */
  quiet?: boolean;
  onPick?: (id: string) => void;
}

/** A flight, a tail, a crew or an airport, with suggestions. */
export function NameField({ label, among, text, quiet, onChange, onPick = onChange }: Props) {
  const typed = text.trim().toLowerCase();
  const has = (words: string) => words.toLowerCase().includes(typed);
  const matches = [
    ...among.filter(({ id }) => has(id)),
    ...among.filter(({ id, about }) => !has(id) && has(about)),
  ];
  return (
    <Combobox
      label={label}
      placeholder={among[0] ? `Such as ${among[0].id}` : ""}
      text={text}
      options={typed || !quiet ? matches.slice(0, SUGGESTIONS) : []}
      render={({ id, about }) => (
        <>
          {id} <span className="muted small">{about}</span>
        </>
      )}
      onType={onChange}
      onPick={({ id }) => onPick(id)}
    />
  );
}
