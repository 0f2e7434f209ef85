import { formatNumber } from "../lib/format";
import { Icon } from "../ui/Icon";
import { bestOf, letter, START, type Compared } from "./study";

const percent = (share: number) => `${100 * share}%`;

/** A panel for each figure, with a scale of its own that includes zero. */
export function ComparisonChart({ compared: { measures, columns } }: { compared: Compared }) {
  return (
    <div className="comparison-chart" role="img" aria-label="The table's figures, as bars">
      {measures.map((measure) => {
        const values = columns.map(({ figures }) => figures[measure.name] ?? 0);
        const least = Math.min(0, ...values);
        const span = Math.max(0, ...values) - least || 1;
        return (
          <div key={measure.name} className="chart-panel">
            <p>{measure.title}</p>
            {columns.map(({ id, name, figures }, at) => {
              const value = figures[measure.name] ?? null;
              const best = id !== START && value === bestOf(measure, columns);
              const bar = {
                left: percent((Math.min(value ?? 0, 0) - least) / span),
                width: percent(Math.abs(value ?? 0) / span),
              };
              return (
                <div key={id} className="chart-row" data-best={best} title={name}>
                  <span>
                    <b className="letter">{letter(at)}</b> {name}
                  </span>
                  <span className="chart-track">
                    <span style={bar} />
                  </span>
                  <span>
                    {best && <Icon name="check" />}
                    {value === null ? "none" : formatNumber(value)}
                  </span>
                </div>
              );
            })}
          </div>
        );
      })}
    </div>
  );
}
