import "./load.css";

import { useRef } from "react";
import { formatNumber } from "../../lib/format";
import { useSize } from "../../lib/hooks";
import { ceilingOf, pathOf, type Point } from "./scales";

const HEIGHT = 210;
const MARGIN = { top: 24, right: 12, bottom: 22, left: 48 };
const ROOM_FOR_A_NAME = 46;

export interface Line {
  name: string;
  points: Point[];
}

interface ChartProps {
  title: string;
  lines: Line[];
  /** Where each phase begins. */
  marks?: [second: number, name: string][];
  /** Shown until there is a value. */
  empty: string;
}

/** Lines differ in their dashes as well as their colour. */
export function Chart({ title, lines, marks = [], empty }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const points = lines.flatMap((line) => line.points);
  const values = points.flatMap(([, value]) => value ?? []);
  const top = ceilingOf(Math.max(0, ...values));
  const end = Math.max(4, Math.ceil(Math.max(0, ...points.map(([second]) => second)) / 2) * 2);
  const x = (second: number) => MARGIN.left + (second / end) * (width - MARGIN.left - MARGIN.right);
  const y = (value: number) =>
    HEIGHT - MARGIN.bottom - (value / top) * (HEIGHT - MARGIN.bottom - MARGIN.top);
  const summary = `${title}: up to ${formatNumber(Math.max(0, ...values))} over ${end} seconds`;
  return (
    <figure className="chart card">
      <figcaption className="row">
        <strong>{title}</strong>
        {lines.map(({ name }, index) => (
          <span key={name} className="key">
            <svg width="24" height="8" aria-hidden="true">
              <path className={`line line-${index}`} d="M2,4H22" />
            </svg>
            {name}
          </span>
        ))}
      </figcaption>
      <div ref={frame} className="plot" style={{ height: HEIGHT }}>
        {values.length === 0 && <p className="muted small">{empty}</p>}
        {values.length > 0 && width > 0 && (
          <svg width={width} height={HEIGHT} role="img" aria-label={summary}>
            {[0, 0.5, 1].map((share) => (
              <g key={share}>
                <path className="rule" d={`M${x(0)},${y(top * share)}H${x(end)}`} />
                <text x={x(0) - 6} y={y(top * share) + 4} textAnchor="end">
                  {formatNumber(top * share)}
                </text>
                <text x={x(end * share)} y={HEIGHT - 4} textAnchor={share < 1 ? "middle" : "end"}>
                  {end * share} s
                </text>
              </g>
            ))}
            {marks.map(([second, name], index) => (
              <g key={name}>
                <path className="rule" d={`M${x(second)},6V${y(0)}`} />
                {x(marks[index + 1]?.[0] ?? end) - x(second) > ROOM_FOR_A_NAME && (
                  <text x={x(second) + 5} y={15}>
                    {name}
                  </text>
                )}
              </g>
            ))}
            {lines.map(({ name, points }, index) => (
              <path key={name} className={`line line-${index}`} d={pathOf(points, x, y)} />
            ))}
          </svg>
        )}
      </div>
    </figure>
  );
}
