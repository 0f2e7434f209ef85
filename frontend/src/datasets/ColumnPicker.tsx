import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { NO_KEY } from "../api/idempotency";
import { Choice } from "../ui/Form";
import { ErrorNotice, Loading } from "../ui/States";
import { Table } from "../ui/Table";

/** The option's value for a role that no column has. */
const NONE = "none";

interface Props {
  scenario: string;
  /** The importer's name for the file. */
  field: string;
  file: File;
  chosen: Record<string, string>;
  onChoose: (chosen: Record<string, string>) => void;
}

/** The top of a file as the server reads it, and a choice of column for each thing that it needs. */
export function ColumnPicker({ scenario, field, file, chosen, onChoose }: Props) {
  const previews = useQuery({
    queryKey: ["import-preview", scenario, field, file.name, file.size, file.lastModified, chosen],
    queryFn() {
      const form = new FormData();
      form.set("scenario", scenario);
      form.set("options", JSON.stringify(chosen));
      form.set(field, file);
      return body(api.POST("/api/v1/import-previews", { body: form as never, headers: NO_KEY }));
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <>
      <ErrorNotice
        error={previews.error}
        retry={() => (Object.keys(chosen).length ? onChoose({}) : previews.refetch())}
      />
      {previews.isLoading && <Loading>Reading the file…</Loading>}
      {previews.data?.map(({ file: part, columns, rows, choices }) => (
        <div
          key={part}
          className="stack column-picker"
          role="group"
          aria-label={`Columns of the ${part}`}
        >
          <Table label={`First rows of the ${part}`} columns={columns}>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, at) => (
                  <td key={at}>{cell}</td>
                ))}
              </tr>
            ))}
          </Table>
          <div className="column-choices">
            {choices.map(({ option, title, column, required }) => (
              <Choice
                key={option}
                label={title}
                value={chosen[option] ?? column ?? (required ? "" : NONE)}
                options={
                  [
                    ...(required && column
                      ? []
                      : [required ? ["", "Choose a column"] : [NONE, "None"]]),
                    ...columns.map((name) => [name, name]),
                  ] as [string, string][]
                }
                onChange={(name) => name && onChoose({ ...chosen, [option]: name })}
              />
            ))}
          </div>
        </div>
      ))}
    </>
  );
}
