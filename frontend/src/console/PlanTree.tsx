import { formatMs, plural } from "../lib/format";
import type { Rows } from "./values";

type Operators = NonNullable<Rows["plan"]>;

/** The operators at the top of these, each with those that feed it. */
function Branches({ operators, slowest }: { operators: Operators; slowest: number }) {
  const tops = operators.flatMap(({ depth }, at) => (depth === operators[0]!.depth ? [at] : []));
  return (
    <ul>
      {tops.map((at, index) => {
        const { name, detail, rows, ms } = operators[at]!;
        const below = operators.slice(at + 1, tops[index + 1]);
        return (
          <li key={at}>
            <p>
              <strong>{name}</strong> <code>{detail}</code>
              {rows !== null && ms !== null && (
                <span className="muted">
                  {plural(rows, "row")}, {ms < 0.1 ? "under 0.1 ms" : formatMs(ms)}{" "}
                  <meter value={ms} max={slowest} aria-label={`Time of ${name}`} />
                </span>
              )}
            </p>
            {below.length > 0 && <Branches operators={below} slowest={slowest} />}
          </li>
        );
      })}
    </ul>
  );
}

export function PlanTree({ plan }: { plan: Operators }) {
  return (
    <section className="plan-tree small" aria-label="Query plan">
      <p className="muted">Rows start at the deepest operators, and pass up to the top.</p>
      <Branches operators={plan} slowest={Math.max(...plan.map(({ ms }) => ms ?? 0))} />
    </section>
  );
}
