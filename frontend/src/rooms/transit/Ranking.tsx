import { useState } from "react";
import { formatNumber } from "../../lib/format";
import { Table } from "../../ui/Table";
import { routeLabel, type Atlas } from "./atlas";
import { Bullets } from "./Bullets";
import { demandNote } from "./report";
import type { RankingResult } from "./types";

type Section = RankingResult["ranking"][number];

const SHOWN_AT_FIRST = 20;
const COLUMNS = ["Rank", "Section", "Lines", "With no path", "Rider-minutes lost", "Step"];

interface Props {
  atlas: Atlas;
  result: RankingResult;
  outdated?: boolean;
  onPick?: (section: Section) => void;
  onStep?: (step: number) => void;
}

export function Ranking({ atlas, result, outdated, onPick, onStep }: Props) {
  const [whole, setWhole] = useState(!onStep);
  const { ranking } = result;
  const rows = () => [
    ["Rank", "From", "To", "Lines", "Usual riders", "With no path", "Rider-minutes lost", "Step"],
    ...ranking.map((each) => [
      each.rank,
      each.from_name,
      each.to_name,
      each.routes.map((id) => routeLabel(atlas, id)).join(" "),
      each.usual_riders,
      each.stranded_riders,
      each.lost_rider_minutes,
      each.step,
    ]),
  ];
  return (
    <section className="ranking stack" aria-labelledby="ranking-title">
      <div className="row">
        <h2 id="ranking-title">Closures, worst first</h2>
        <span className="muted small">
          {demandNote(result)}. A stranded rider counts as {result.stranded_minutes} minutes.
          {result.without_shuttles && " The figures are as if no shuttle ran."}
          {outdated && " The sandbox has changed since this ranking."}
        </span>
        {!whole && ranking.length > SHOWN_AT_FIRST && (
          <button className="link small" onClick={() => setWhole(true)}>
            Show all {formatNumber(ranking.length)}
          </button>
        )}
      </div>
      <Table label="Ranking of closures" columns={COLUMNS} rows={rows}>
        {ranking.slice(0, whole ? undefined : SHOWN_AT_FIRST).map((each) => {
          const name = `${each.from_name} to ${each.to_name}`;
          return (
            <tr key={each.rank}>
              <td>{each.rank}</td>
              <th scope="row">
                {onPick ? (
                  <button className="link" onClick={() => onPick(each)}>
                    {name}
                  </button>
                ) : (
                  name
                )}
              </th>
              <td>
                <Bullets atlas={atlas} routes={each.routes} />
              </td>
              <td>{formatNumber(each.stranded_riders)}</td>
              <td>{formatNumber(each.lost_rider_minutes)}</td>
              <td>
                {onStep ? (
                  <button className="link" onClick={() => onStep(each.step)}>
                    Step {each.step}
                  </button>
                ) : (
                  each.step
                )}
              </td>
            </tr>
          );
        })}
      </Table>
    </section>
  );
}
