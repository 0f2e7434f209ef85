import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { Table } from "../ui/Table";
import { ErrorNotice } from "../ui/States";

const figures = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });

/** The scenario's model against reality, or against the best possible. */
export function Studies(path: { scenario: string; dataset: string }) {
  const studies = useQuery({
    queryKey: ["studies", path],
    queryFn: () =>
      body(
        api.GET("/api/v1/scenarios/{scenario}/datasets/{dataset}/studies", { params: { path } }),
      ),
  });
  return (
    <>
      <ErrorNotice error={studies.error} retry={studies.refetch} />
      {studies.data?.map(({ title, method, columns, rows, recorded }, index) => (
        <section key={title} className="stack study">
          <h2>
            {title}{" "}
            <span className={`tag ${recorded ? "warn" : "good"}`}>
              {recorded ? "Recorded" : "Computed now"}
            </span>
          </h2>
          {method !== studies.data[index - 1]?.method && <p className="muted small">{method}</p>}
          <Table label={title} columns={columns} rows={() => [columns, ...rows]}>
            {rows.map(([name, ...cells], at) => (
              <tr key={at}>
                <th scope="row">{name}</th>
                {cells.map((cell, column) => (
                  <td key={column}>{typeof cell === "number" ? figures.format(cell) : cell}</td>
                ))}
              </tr>
            ))}
          </Table>
        </section>
      ))}
    </>
  );
}
