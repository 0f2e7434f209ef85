import { Icon } from "../../../ui/Icon";
import { TableDownloads } from "../../../ui/TableDownloads";
import type { PolicyOutcome } from "../types";
import { nameStatus } from "../words";

const NAMES = { overwrite: "Overwrite", reject: "Reject", fence_and_keep: "Fence and keep" };

type Cell = [text: string, good?: boolean];

const yesOrNo = (yes: boolean, good: boolean): Cell => [yes ? "Yes" : "No", good];

const ROWS: [label: string, cell: (outcome: PolicyOutcome) => Cell][] = [
  [
    "Status, and who set it",
    ({ status, set_by }) => [
      [status && nameStatus(status), set_by].filter(Boolean).join(", ") || "None",
    ],
  ],
  ["Stale team took control", ({ stale_took_control: took }) => yesOrNo(took, !took)],
  ["The report", ({ kept }) => [kept ? "Kept" : "Lost", kept]],
  ["A person is told", ({ person_told: told }) => yesOrNo(told, told)],
];

export function Policies({ policies }: { policies: PolicyOutcome[] }) {
  return (
    <>
      <table className="policies" aria-label="Write policies">
        <thead>
          <tr>
            <td />
            {policies.map(({ policy }) => (
              <th key={policy} scope="col" data-policy={policy}>
                {NAMES[policy]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([label, cell]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {policies.map((outcome) => {
                const [text, good] = cell(outcome);
                return (
                  <td key={outcome.policy} data-policy={outcome.policy} data-good={good}>
                    {good !== undefined && <Icon name={good ? "check" : "alert"} />}
                    {text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <TableDownloads label="Write policies" />
    </>
  );
}
