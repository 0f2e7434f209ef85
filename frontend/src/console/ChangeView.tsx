import type { Answer, Schemas } from "../api/types";
import { humanize, plural } from "../lib/format";
import { BusyButton } from "../ui/BusyButton";
import { Notice } from "../ui/States";
import { Table } from "../ui/Table";

export type Changed = Schemas["NetworkChanged"];

interface Props {
  answer: Answer;
  /** For a trial that may still be made for real. */
  onCommit?: () => void;
}

export const countOf = ({ tally }: Changed): number =>
  Object.values(tally).reduce((sum, count) => sum + count, 0);

/** What a writing query changed, or would change. */
export function ChangeView({ answer, onCommit }: Props) {
  const changed = answer.data as unknown as Changed;
  const { differences } = changed;
  const count = countOf(changed);
  const made = count > 0 && !differences.length;
  return (
    <>
      <Notice tone={made ? "good" : "plain"} title={answer.summary}>
        {made && <p className="small">It is one event on the timeline, where you can rewind it.</p>}
        {count > 0 && onCommit && (
          <>
            <p className="small">
              The sandbox is unchanged. Making the change runs the query again, so rand() differs.
            </p>
            <BusyButton className="primary compact" icon="check" busy={false} onClick={onCommit}>
              Make the change
            </BusyButton>
          </>
        )}
      </Notice>
      {differences.length > 0 && (
        <Table
          label="Changes"
          className="result-table"
          columns={["Change", "Of", "Before", "After"]}
        >
          {differences.map(({ kind, subject, before, after }, index) => (
            <tr key={index}>
              <td>{humanize(kind)}</td>
              <td>{subject}</td>
              <td>
                <code>{before}</code>
              </td>
              <td>
                <code>{after}</code>
              </td>
            </tr>
          ))}
        </Table>
      )}
      {!made && count > differences.length && (
        <p className="muted small">And {plural(count - differences.length, "more change")}.</p>
      )}
    </>
  );
}
