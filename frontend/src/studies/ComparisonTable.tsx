import { formatNumber } from "../lib/format";
import { Icon } from "../ui/Icon";
import { Table } from "../ui/Table";
import { bestOf, comparisonRows, letter, START, type Compared, type Measured } from "./study";

interface Props {
  compared: Compared;
  /** Opens a figure's evidence. */
  onOpen?: (column: Measured, step: number) => void;
}

export function ComparisonTable({ compared, onOpen }: Props) {
  const { measures, columns } = compared;
  const headings = columns.map(({ id, name }, at) => (
    <span key={id}>
      <b className="letter">{letter(at)}</b> {name}
    </span>
  ));
  return (
    <Table
      label="Alternatives compared"
      className="comparison"
      columns={["Figure", ...headings]}
      rows={() => comparisonRows(compared)}
    >
      {measures.map((measure) => (
        <tr key={measure.name}>
          <th scope="row">
            {measure.title}
            <small>
              Step {measure.step}
              {measure.better && `, ${measure.better} is better`}
            </small>
          </th>
          {columns.map((column) => {
            const value = column.figures[measure.name] ?? null;
            const best = column.id !== START && value === bestOf(measure, columns);
            const text = value === null ? "none" : formatNumber(value);
            return (
              <td key={column.id} data-best={best}>
                {best && <Icon name="check" />}
                {onOpen ? (
                  <button className="link" onClick={() => onOpen(column, measure.step)}>
                    {text}
                  </button>
                ) : (
                  text
                )}
                {best && <span className="visually-hidden"> best</span>}
              </td>
            );
          })}
        </tr>
      ))}
    </Table>
  );
}
