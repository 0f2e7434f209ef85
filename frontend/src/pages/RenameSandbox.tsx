import { api, body } from "../api/client";
import { queryClient, refreshSandbox, sandboxesQuery, withId } from "../api/queries";
import type { Sandbox } from "../api/types";
import { useDraft } from "../lib/drafts";
import { ActionDialog } from "../ui/Actions";
import { Field } from "../ui/Form";

const LONGEST_NAME = 80;

export function RenameSandbox({ sandbox, onClose }: { sandbox: Sandbox; onClose: () => void }) {
  const draft = `rename ${sandbox.id}`;
  const [name, setName] = useDraft(`${draft}.name`, sandbox.name ?? "");
  async function rename() {
    await body(api.PATCH("/api/v1/sandboxes/{id}", { ...withId(sandbox.id), body: { name } }));
    await Promise.all([queryClient.invalidateQueries(sandboxesQuery), refreshSandbox(sandbox.id)]);
  }
  return (
    <ActionDialog
      title="Name this sandbox"
      action="Save"
      draft={draft}
      act={rename}
      onClose={onClose}
    >
      <Field
        label="Name"
        help="Leave it blank for none."
        maxLength={LONGEST_NAME}
        value={name}
        onChange={setName}
      />
    </ActionDialog>
  );
}
