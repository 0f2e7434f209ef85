import "./memory.css";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { ask } from "../api/answers";
import { api, body } from "../api/client";
import { answerQuery, refreshSandbox, sandboxQuery, scenariosQuery, withId } from "../api/queries";
import type { Tool } from "../api/types";
import { useDraft } from "../lib/drafts";
import { useTitle } from "../lib/hooks";
import { fieldsOf, valuesOf, type Typed } from "../lib/schemaForm";
import { write } from "../shell/answers";
import { ActionDialog, Opener } from "../ui/Actions";
import { Icon } from "../ui/Icon";
import { PictureContext } from "../ui/names";
import { SchemaFields } from "../ui/SchemaFields";
import { ErrorPage, Loading } from "../ui/States";
import { Chronicle } from "./Chronicle";

const remembers = ({ kind, output_schema }: Tool) =>
  kind === "write" && fieldsOf(output_schema).some(({ name }) => name === "findings");

export default function MemoryPage({ id }: { id: string }) {
  useTitle("Memory");
  const sandbox = useQuery(sandboxQuery(id)).data;
  const scenario = useQuery(scenariosQuery).data?.find((each) => each.id === sandbox?.scenario);
  const memory = useQuery({
    queryKey: ["sandbox", id, "memory"],
    queryFn: () => body(api.GET("/api/v1/sandboxes/{id}/memory", withId(id))),
    staleTime: 0,
  });
  const picture = useQuery({
    ...answerQuery(id, scenario?.picture ?? "", sandbox?.revision ?? 0, false),
    enabled: scenario !== undefined,
    placeholderData: keepPreviousData,
  });
  if (memory.error) return <ErrorPage error={memory.error} retry={memory.refetch} />;
  if (!memory.data) return <Loading>Remembering…</Loading>;
  const tools = sandbox?.watching ? [] : (scenario?.tools.filter(remembers) ?? []);
  return (
    <div className="page wide stack">
      <div className="page-heading">
        <div>
          <h1>Memory</h1>
          <p className="muted">
            What your copy remembers changes its answers. A newer finding supersedes an older one
            for as long as it holds itself, and nothing is deleted.
          </p>
        </div>
        <Link href={`/sandboxes/${id}`} className="button">
          <Icon name="left" />
          Back to the room
        </Link>
      </div>
      <div className="row">
        {tools.map((tool) => (
          <Opener key={tool.name} label={tool.title} icon="plus">
            {(close) => (
              <PictureContext value={picture.data?.data}>
                <ReportDialog id={id} tool={tool} onClose={close} />
              </PictureContext>
            )}
          </Opener>
        ))}
      </div>
      <Chronicle
        memory={memory.data}
        onRemedy={
          sandbox?.watching ? undefined : ({ tool, arguments: args }) => write(id, tool, args)
        }
      />
    </div>
  );
}

function ReportDialog({ id, tool, onClose }: { id: string; tool: Tool; onClose: () => void }) {
  const [typed, setTyped] = useDraft<Typed>(`report ${tool.name}.typed`, {});
  const fields = fieldsOf(tool.input_schema);
  async function report() {
    await ask(id, tool.name, valuesOf(fields, typed));
    await refreshSandbox(id);
  }
  return (
    <ActionDialog
      draft={`report ${tool.name}`}
      title={tool.title}
      action="Remember it"
      act={report}
      onClose={onClose}
    >
      <p className="muted small">{tool.description}</p>
      <SchemaFields fields={fields} typed={typed} onChange={setTyped} />
    </ActionDialog>
  );
}
