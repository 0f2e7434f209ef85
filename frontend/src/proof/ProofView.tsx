import type { Schemas } from "../api/types";
import { recordRows } from "../lib/cells";
import { formatMs, formatNumber, humanize, plural } from "../lib/format";
import { Icon } from "../ui/Icon";
import { Panel } from "../ui/Page";
import { Table } from "../ui/Table";

const SHOWN_CHARACTERS = 24;

function Value({ value }: { value: unknown }) {
  if (typeof value === "number") return formatNumber(value);
  if (Array.isArray(value) && !value.length) return "None";
  const text = JSON.stringify(value, null, 1).replace(/\s+/g, " ");
  if (text.length <= SHOWN_CHARACTERS) return text;
  return (
    <details>
      <summary>{plural(Object.keys(value as object).length, "entry", "entries")}</summary>
      <code className="small">{text}</code>
    </details>
  );
}

export function ProofView({ proof }: { proof: Schemas["Proof"] }) {
  const { agrees, figures, certificates, assumptions, oracle_ms } = proof;
  const differing = figures.filter((figure) => !figure.agrees);
  return (
    <>
      <p className={`notice ${agrees ? "good" : "bad"}`} role="status">
        <Icon name={agrees ? "check" : "alert"} />
        {agrees
          ? `Graph and oracle agree on all ${figures.length} figures.`
          : `Graph and oracle disagree on ${differing.length} of ${figures.length} figures.`}{" "}
        The oracle took {formatMs(oracle_ms)}.
      </p>
      <Table
        label="Graph and oracle"
        className="proof-figures"
        columns={["Figure and verdict", "Graph", "Oracle"]}
        rows={() => recordRows(figures)}
      >
        {[...differing, ...figures.filter((figure) => figure.agrees)].map((each) => (
          <tr key={each.figure}>
            <th scope="row">
              {humanize(each.figure)}{" "}
              <span className={`tag ${each.agrees ? "good" : "bad"}`}>
                {each.agrees ? "Same" : "Differs"}
              </span>
            </th>
            <td>
              <Value value={each.graph} />
            </td>
            <td>
              <Value value={each.oracle} />
            </td>
          </tr>
        ))}
      </Table>
      {certificates.length > 0 && (
        <Panel title="Certificates">
          <ul className="stack small">
            {certificates.map(({ claim, outcome, detail }) => (
              <li key={claim}>
                <span className={`tag ${outcome === "certified" ? "good" : "warn"}`}>
                  {humanize(outcome)}
                </span>{" "}
                <strong>{claim}.</strong> <span className="muted">{detail}</span>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {assumptions.length > 0 && (
        <Panel title="Assumptions">
          <p className="muted small">
            Both sides take these as given. Agreement shows that the sums are right, not that these
            are.
          </p>
          <dl className="proof-assumptions small">
            {assumptions.map(({ name, value }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </Panel>
      )}
    </>
  );
}
