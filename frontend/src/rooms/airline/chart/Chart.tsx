import "./chart.css";

import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import { clock, plural } from "../../../lib/format";
import { useSize } from "../../../lib/hooks";
import { chainOf, neighbour, type Day, type Row } from "../day";
import { Lane, shownDelay } from "./Lane";
import { AXIS, GUTTER, timeScale } from "./scale";

const SPARE_ROWS = 6;

interface Props {
  day: Day;
  /** The day without a plan, which sets the time axis. */
  base: Day;
  rows: Row[];
  rowHeight: number;
  spread: number;
  selected?: string;
  /** A step chose the flight, so the view goes back once the step has passed. */
  glancing: boolean;
  /** The names that a query returned: of flights, or else of their aircraft, crews or airports. */
  found?: Set<string>;
  onSelect: (id: string | undefined) => void;
}

function flightsIn(rows: Row[], names: Set<string>): Set<string> | undefined {
  const flights = rows.flatMap((row) => row.flights);
  const named = flights.filter(({ id }) => names.has(id));
  const found = named.length
    ? named
    : flights.filter(({ tail, crew, origin }) =>
        [tail, crew, origin].some((name) => names.has(name ?? "")),
      );
  return found.length ? new Set(found.map(({ id }) => id)) : undefined;
}

/** Only the rows in view are drawn, so a day of any size scrolls alike. */
export function Chart(props: Props) {
  const { day, base, rows, rowHeight, spread, selected, glancing, found, onSelect } = props;
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const [topRow, setTopRow] = useState(0);
  const scale = useMemo(() => timeScale(base, size.width), [base, size.width]);
  const rowOf = useMemo(
    () => new Map(rows.flatMap(({ flights }, at) => flights.map(({ id }) => [id, at] as const))),
    [rows],
  );
  const lit = useMemo(
    () =>
      selected
        ? new Set([selected, ...chainOf(day, selected).map((l) => l.flight)])
        : found && flightsIn(rows, found),
    [day, selected, rows, found],
  );

  const chosen = day.flights.get(selected ?? [...(lit ?? [])][0] ?? "");
  const chosenTop = chosen && (rowOf.get(chosen.id) ?? 0) * rowHeight;
  const chosenLeft = chosen && scale.x(chosen.departs + (day.late.get(chosen.id)?.delay ?? 0));
  const beforeGlance = useRef<ScrollToOptions>(undefined);
  useEffect(() => {
    const view = frame.current;
    if (!view) return;
    if (chosenTop === undefined || chosenLeft === undefined) {
      if (beforeGlance.current) view.scrollTo(beforeGlance.current);
      beforeGlance.current = undefined;
      return;
    }
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = view;
    if (glancing) beforeGlance.current ??= { top: scrollTop, left: scrollLeft };
    else beforeGlance.current = undefined;
    if (chosenTop < scrollTop || chosenTop > scrollTop + clientHeight - AXIS - rowHeight)
      view.scrollTop = chosenTop - clientHeight / 3;
    if (chosenLeft < scrollLeft + GUTTER || chosenLeft > scrollLeft + clientWidth - GUTTER)
      view.scrollLeft = chosenLeft - clientWidth / 2;
  }, [chosenTop, chosenLeft, rowHeight, size, glancing]);

  const first = Math.max(0, Math.min(topRow, rows.length - 1) - SPARE_ROWS);
  const last = first + Math.ceil(size.height / rowHeight) + 2 * SPARE_ROWS;
  const inView = rows.slice(first, last);
  const height = rows.length * rowHeight;

  function crossing(id: string, before: string): string | undefined {
    const [from, to] = [rowOf.get(before), rowOf.get(id)];
    if (from === undefined || to === undefined || from === to) return undefined;
    if (![from, to].some((at) => at >= first && at < last)) return undefined;
    if (!shownDelay(day, id, spread)) return undefined;
    const x1 = scale.x(day.flights.get(before)!.arrives + shownDelay(day, before, spread));
    const x2 = scale.x(day.flights.get(id)!.departs + shownDelay(day, id, spread));
    const [y1, y2] = [(from + 0.5) * rowHeight, (to + 0.5) * rowHeight];
    return `M${x1} ${y1}C${x2} ${y1} ${x1} ${y2} ${x2} ${y2}`;
  }

  function onClick({ target }: MouseEvent) {
    onSelect((target as Element).closest<SVGElement>("[data-flight]")?.dataset.flight);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") onSelect(undefined);
    const next = neighbour(rows, chosen, event.key);
    if (!next) return;
    event.preventDefault();
    onSelect(next.id);
  }

  return (
    <div
      ref={frame}
      className="chart"
      role="application"
      aria-label={`Rotation chart: ${plural(day.flights.size, "flight")}, ${day.late.size} late. Arrow keys choose a flight.`}
      tabIndex={0}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / rowHeight))}
      onKeyDown={onKeyDown}
    >
      <div className="chart-sheet" style={{ width: scale.width }} aria-hidden>
        <svg className="chart-axis" width={scale.width} height={AXIS}>
          {scale.hours.map((minutes) => (
            <text key={minutes} x={scale.x(minutes)} y={AXIS / 2}>
              {clock(minutes)}
            </text>
          ))}
        </svg>
        <svg className="chart-names" width={GUTTER - 4} height={height}>
          {rowHeight > 10 &&
            inView.map(({ id }, at) => (
              <text key={id} x={8} y={(first + at + 0.5) * rowHeight}>
                {id}
              </text>
            ))}
        </svg>
        <svg className="chart-plot" width={scale.width} height={height} onClick={onClick}>
          {day.schedule.disruptions.map(({ id, starts, ends }) => (
            <rect
              key={id}
              className="window"
              x={scale.x(starts)}
              width={Math.max(0, scale.x(ends) - scale.x(starts))}
              height={height}
            />
          ))}
          <path
            className="hours"
            d={scale.hours.map((m) => `M${scale.x(m)} 0V${height}`).join("")}
          />
          {[...day.late.values()].map(({ flight, waits_for }) => {
            const path = waits_for && crossing(flight, waits_for);
            return (
              path && (
                <path key={flight} className="crossing" data-lit={lit?.has(flight)} d={path} />
              )
            );
          })}
          {inView.map((row, at) =>
            row.standby && !row.flights.length && rowHeight > 10 ? (
              <text key={row.id} className="idle" x={GUTTER + 6} y={(first + at + 0.5) * rowHeight}>
                Standing by at {row.standby}
              </text>
            ) : (
              <Lane
                key={row.id}
                {...{ day, row, scale, spread, lit }}
                top={(first + at) * rowHeight}
                height={rowHeight}
              />
            ),
          )}
        </svg>
      </div>
    </div>
  );
}
