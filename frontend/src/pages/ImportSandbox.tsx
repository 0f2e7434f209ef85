import { Link } from "wouter";
import { api, body } from "../api/client";
import { ApiError } from "../api/problem";
import { FileDrop } from "../ui/FileDrop";
import { ErrorNotice } from "../ui/States";
import { useOpenCopy } from "./launch";

/** The API speaks of request bodies, and a person here chose a file. */
function reword(error: unknown, { name }: File): never {
  if (!(error instanceof ApiError) || !/\bbody\b/.test(error.message)) throw error;
  const detail = {
    not_a_bundle: `Choose a file that Export saved. “${name}” is another kind of file.`,
    too_large: error.message.replace("The body", `“${name}”`),
  }[error.code];
  throw detail ? new ApiError(error.status, { ...error.problem, detail }) : error;
}

const upload = (file: File) =>
  body(
    api.POST("/api/v1/sandboxes/import", {
      // The schema calls a file a string. It is sent as it is.
      body: "",
      bodySerializer: () => file,
      headers: { "Content-Type": "application/octet-stream" },
    }),
  ).catch((error: unknown) => reword(error, file));

export function ImportSandbox() {
  const open = useOpenCopy(upload);
  return (
    <section className="panel card stack">
      <h2>Import a sandbox</h2>
      <p className="muted">
        An exported file opens as a new sandbox, with its history and its runs. For a run that was
        saved as a recording, <Link href="/recording">play a recording</Link>.
      </p>
      <FileDrop label="Choose a file to import" busy={open.isPending} onFile={open.mutate}>
        Or drop a .forkyard file here. The usual limit is 16 MiB.
      </FileDrop>
      <ErrorNotice error={open.error} />
    </section>
  );
}
