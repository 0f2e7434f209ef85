import { useMemo, useState, type ReactNode } from "react";
import { Icon } from "../../ui/Icon";
import { Chart } from "./chart/Chart";
import { useSpread } from "./chart/useSpread";
import { buildRows, type Day } from "./day";
import { namedFlights, NameField } from "./NameField";
import type { Via } from "./types";

const ROW_HEIGHTS = { roomy: 20, compact: 5 };
const LEGEND = [
  ["on-time", "On time"],
  ["late", "+ minutes late"],
  ["very-late", "An hour or more"],
  ["cancelled", "Cancelled"],
  ["ferry", "Ferry"],
];

interface Props {
  day: Day;
  base: Day;
  /** Only where delay starts, or its spread from there. By default, all of it at once. */
  cascade?: "start" | "spread";
  selected?: string;
  glancing: boolean;
  found?: Set<string>;
  onSelect: (id: string | undefined) => void;
  tools: ReactNode;
  aside: ReactNode;
  caption: ReactNode;
}

/** The chart, with its toolbar and legend. */
export function Board({ day, base, cascade, tools, aside, caption, ...selection }: Props) {
  const { onSelect } = selection;
  const [via, setVia] = useState<Via>("aircraft");
  const [compact, setCompact] = useState(false);
  const [replays, setReplays] = useState(0);
  const [search, setSearch] = useState("");
  const rows = useMemo(() => buildRows(day, via, base), [day, via, base]);
  const names = useMemo(() => namedFlights(day.flights.values()), [day]);
  const most = [...day.hops.values()].reduce((a, b) => Math.max(a, b), 0);
  const playing = cascade === "spread" ? `step ${replays}` : undefined;
  const spread = Math.min(
    useSpread(playing, most),
    useSpread(replays ? `${replays}` : undefined, most),
  );

  function find(id: string | undefined) {
    if (id) onSelect(id);
    setSearch("");
  }

  return (
    <div className="board">
      <div className="board-tools">
        {tools}
        <div className="switch" role="group" aria-label="Rows">
          {(["aircraft", "crew"] as const).map((each) => (
            <button key={each} aria-pressed={via === each} onClick={() => setVia(each)}>
              By {each}
            </button>
          ))}
        </div>
        <div className="switch">
          <button aria-pressed={compact} onClick={() => setCompact(!compact)}>
            Compact
          </button>
        </div>
        {most > 0 && (
          <button className="button quiet compact spread" onClick={() => setReplays(replays + 1)}>
            <Icon name="play" />
            Spread
          </button>
        )}
        <form
          role="search"
          onSubmit={(event) => {
            event.preventDefault();
            const typed = search.replaceAll(" ", "").toLowerCase();
            const found =
              names.find(({ id }) => id.toLowerCase() === typed) ??
              names.find(({ id }) => id.toLowerCase().includes(typed));
            if (found) find(found.id);
          }}
        >
          <NameField
            label="Find a flight"
            quiet
            among={names}
            text={search}
            onChange={setSearch}
            onPick={find}
          />
        </form>
      </div>
      <div className="board-body">
        <div className="board-chart">
          <Chart
            {...{ day, base, rows, ...selection }}
            rowHeight={ROW_HEIGHTS[compact ? "compact" : "roomy"]}
            spread={cascade === "start" ? 0 : spread}
          />
          {caption}
        </div>
        {aside}
      </div>
      <ul className="chart-legend" aria-label="Legend">
        {LEGEND.map(([state, words]) => (
          <li key={state}>
            <svg className="leg" data-state={state} width={18} height={10} aria-hidden>
              <rect x={1} y={1} width={16} height={8} rx={2} />
            </svg>
            {words}
          </li>
        ))}
        {day.changed.size > 0 && <li>Outlined: changed by the plan</li>}
        <li>
          {day.schedule.clock}. {day.schedule.generated}.
        </li>
      </ul>
    </div>
  );
}
