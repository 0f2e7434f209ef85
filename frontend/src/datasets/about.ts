import type { Dataset } from "../api/types";
import { formatMoment } from "../lib/format";

/** What tells an upload from others of the same title. It is empty for a bundled dataset. */
export function aboutUpload(
  { name, upload }: Pick<Dataset, "name" | "upload">,
  owner?: string | null,
): string {
  if (!upload) return "";
  const shared = upload.by === "operator" ? "the site" : "an instructor";
  const by = owner ?? (upload.public ? shared : "you");
  const imported = `imported ${formatMoment(upload.imported_at)} by ${by}`;
  return [name, upload.covers, imported].filter(Boolean).join(", ");
}

export const nameDataset = (dataset: Dataset): string =>
  dataset.upload ? `${dataset.title} (${aboutUpload(dataset)})` : dataset.title;
