import type { Answer } from "../../../api/types";
import { clock, humanize } from "../../../lib/format";
import { AnswerEvidence } from "../../../shell/evidence/AnswerEvidence";
import { Icon } from "../../../ui/Icon";
import { Table } from "../../../ui/Table";
import type { CaseFile, Covered } from "../types";
import { KINDS, LACKS } from "../words";

function miss({ flight, booked, lacks }: Covered): string {
  if (flight !== booked) return "would have missed it";
  return lacks.includes("travel") ? "misses it" : "makes it, as it is held";
}

/** A hold is given to a flight, perhaps for another case, and serves every party on it. */
function given(party: Covered, { flights }: CaseFile): string {
  const held = flights.find(({ id }) => id === party.flight)?.held;
  const all = [...party.given.map((kind) => KINDS[kind]), ...(held ? [`Hold of ${held} min`] : [])];
  return all.join(", ") || (party.lacks.length ? "Nothing yet" : "Needs nothing");
}

export function Passengers({ file, answer }: { file: CaseFile; answer: Answer | undefined }) {
  const { parties } = file.coverage;
  return (
    <div className="pane-part">
      {parties.length ? (
        <Table
          label="Passengers"
          columns={["Party", "Coverage", "Size", "To", "Booked on", "Now on", "Given"]}
        >
          {parties.map((party) => (
            <tr key={party.number}>
              <th scope="row">
                {party.number} {party.need && <span className="tag">{humanize(party.need)}</span>}
              </th>
              <td>
                {party.lacks.map((lack) => (
                  <span key={lack} className="tag bad">
                    <Icon name="alert" />
                    {LACKS[lack]}
                  </span>
                ))}
                {!party.lacks.length && (
                  <span className="tag good">
                    <Icon name="check" />
                    Covered
                  </span>
                )}
              </td>
              <td>{party.size}</td>
              <td>{party.destination}</td>
              <td>
                {party.booked} {party.misses && <span className="muted">({miss(party)})</span>}
              </td>
              <td>
                {party.flight} at {clock(party.departs)}
              </td>
              <td>{given(party, file)}</td>
            </tr>
          ))}
        </Table>
      ) : (
        <p className="case-empty">No connecting party is listed.</p>
      )}
      {answer && <AnswerEvidence tool="case" args={{ case: file.case.id }} answer={answer} />}
    </div>
  );
}
