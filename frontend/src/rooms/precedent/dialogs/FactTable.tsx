import { TableDownloads } from "../../../ui/TableDownloads";
import type { CaseFile } from "../types";
import { factsOf } from "./facts";

/** One case, or two in columns. */
export function FactTable({ files }: { files: Pick<CaseFile, "case" | "resolved">[] }) {
  const columns = files.map((file) => Object.entries(factsOf(file.case, file.resolved)));
  return (
    <>
      <table className="case-facts" aria-label="Facts">
        {files.length > 1 && (
          <thead>
            <tr>
              <td />
              {files.map(({ case: { id, flight } }) => (
                <th key={id} scope="col">
                  {flight} <span className="muted">{id}</span>
                </th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {columns[0]?.map(([label], row) => {
            const values = columns.map((column) => column[row]?.[1]);
            return (
              values.some(Boolean) && (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  {values.map((value, index) => (
                    <td key={index}>{value ?? "None"}</td>
                  ))}
                </tr>
              )
            );
          })}
        </tbody>
      </table>
      <TableDownloads label="Facts" />
    </>
  );
}
