import { useState, type ReactNode } from "react";
import type { Arguments, Tool } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { fieldsOf, typedOf, valuesOf } from "../../lib/schemaForm";
import { BusyButton } from "../../ui/BusyButton";
import { SchemaFields } from "../../ui/SchemaFields";
import { ErrorNotice } from "../../ui/States";

interface Props {
  /** A tool or a procedure. */
  callee: Pick<Tool, "name" | "title" | "description" | "input_schema">;
  /** What the form starts with, besides the schema's defaults. */
  initial?: Arguments;
  action: string;
  busy: boolean;
  /** `name` is that of the submit button that was pressed. */
  onCall: (args: Arguments, name: string | undefined) => void;
  /** More submit buttons. */
  children?: ReactNode;
}

/** The form of anything that has a schema for its arguments. */
export function CallForm({ callee, initial, action, busy, onCall, children }: Props) {
  const fields = fieldsOf(callee.input_schema);
  const { examples } = callee.input_schema;
  const example: unknown = Array.isArray(examples) ? examples[0] : undefined;
  const [typed, setTyped] = useDraft(
    `call ${callee.name} ${JSON.stringify(initial)}.typed`,
    typedOf(fields, initial),
  );
  const [error, setError] = useState<Error | null>(null);

  return (
    <form
      className="stack"
      aria-label={callee.title}
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        setError(null);
        try {
          const pressed = event.nativeEvent.submitter?.getAttribute("name");
          onCall(valuesOf(fields, typed), pressed ?? undefined);
        } catch (refusal) {
          setError(refusal as Error);
        }
      }}
    >
      <p className="muted">{callee.description}</p>
      <SchemaFields fields={fields} typed={typed} onChange={setTyped} />
      <ErrorNotice error={error} />
      <div className="row">
        <BusyButton type="submit" className="primary" busy={busy}>
          {action}
        </BusyButton>
        {children}
        {example !== undefined && fields.length > 0 && (
          <button
            type="button"
            className="button quiet"
            onClick={() => setTyped(typedOf(fields, example))}
          >
            Fill in an example
          </button>
        )}
      </div>
    </form>
  );
}
