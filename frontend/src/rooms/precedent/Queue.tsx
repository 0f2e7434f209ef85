import { useEffect, useRef, type ReactNode } from "react";
import { Icon } from "../../ui/Icon";
import type { Heading, Picture, Queued } from "./types";
import { nameDisruption, nameOutcome, TONES } from "./words";

interface Props {
  picture: Picture;
  chosen: string | undefined;
  /** The names that a query returned. */
  found?: Set<string>;
  onChoose: (id: string) => void;
  /** Absent where nothing may be changed. */
  onNew?: () => void;
}

export function GapTag({ unhandled }: Pick<Queued, "unhandled">) {
  return (
    <span className={`tag ${unhandled ? "bad" : "good"}`}>
      <Icon name={unhandled ? "alert" : "check"} />
      {unhandled || <span className="visually-hidden">none</span>}
      <span className="visually-hidden"> unhandled</span>
    </span>
  );
}

/** Radio buttons, so that a hundred cases are one stop for the Tab key. */
export function Queue({ picture: { queue, closed, open }, chosen, found, onChoose, onNew }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("label:has(:checked)");
    if (!row || !list.current) return;
    // scrollIntoView would move the page too.
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = list.current;
    const { offsetTop, offsetLeft, offsetHeight, offsetWidth } = row;
    list.current.scrollTo(
      Math.min(offsetLeft, Math.max(scrollLeft, offsetLeft + offsetWidth - clientWidth)),
      Math.min(offsetTop, Math.max(scrollTop, offsetTop + offsetHeight - clientHeight)),
    );
  }, [chosen, closed.length]);

  const row = (each: Heading, tag: ReactNode) => (
    <label key={each.id} className="queue-case">
      <input
        type="radio"
        name="case"
        checked={each.id === chosen}
        onChange={() => onChoose(each.id)}
      />
      <span>
        {found?.has(each.id) ? <mark>{each.flight}</mark> : <b>{each.flight}</b>}{" "}
        <span className="muted">{each.id}</span>{" "}
        <small className="muted">{nameDisruption(each)}</small>
      </span>{" "}
      {tag}
    </label>
  );

  return (
    <section className="case-queue" aria-labelledby="queue-title">
      <div className="queue-heading">
        <h2 id="queue-title" className="eyebrow">
          Queue · {open} open
        </h2>
        {onNew && (
          <button className="button compact" aria-label="New disruption" onClick={onNew}>
            <Icon name="plus" />
            New
          </button>
        )}
      </div>
      <div ref={list} className="queue-cases" role="radiogroup" aria-label="Cases">
        {queue.map((each) => row(each, <GapTag unhandled={each.unhandled} />))}
        {open > queue.length && (
          <p className="queue-note muted">{open - queue.length} more wait behind these</p>
        )}
        {closed.length > 0 && <p className="queue-note eyebrow">Closed here</p>}
        {closed.map((each) =>
          row(
            each,
            <span className={`tag ${TONES[each.went]}`} title={nameOutcome(each)}>
              {each.outcome.score}/5<span className="visually-hidden">, closed</span>
            </span>,
          ),
        )}
      </div>
    </section>
  );
}
