import { useMutation } from "@tanstack/react-query";
import { api, download } from "../../api/client";
import { queryClient, sandboxesQuery, withId } from "../../api/queries";
import { BusyButton } from "../../ui/BusyButton";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/States";

interface Props {
  id: string;
  className?: string;
  "aria-describedby"?: string;
}

export function ExportButton({ id, ...rest }: Props) {
  const save = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/sandboxes/{id}/export", { ...withId(id), parseAs: "blob" })),
    // An export wakes a sandbox and renews it.
    onSettled: () => void queryClient.invalidateQueries(sandboxesQuery),
  });
  return (
    <>
      <BusyButton
        {...rest}
        icon="download"
        title="Save this sandbox, with its runs and alternatives, as one file"
        busy={save.isPending}
        onClick={() => save.mutate()}
      >
        Export
      </BusyButton>
      {save.error && (
        <Dialog title="It wasn't exported" onClose={save.reset}>
          <ErrorNotice error={save.error} />
        </Dialog>
      )}
    </>
  );
}
