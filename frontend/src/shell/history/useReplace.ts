import { useMutation } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { refreshSandbox, withId } from "../../api/queries";
import { goTo } from "../evidence/showStep";
import type { Live } from "../useLiveRoom";

/** Makes a revision the present, or undoes the latest reset or rewind. */
export function useReplace({ sandbox: { id }, onReplaced }: Live) {
  return useMutation({
    mutationFn: (to: number | "undo") =>
      body(
        to === "undo"
          ? api.POST("/api/v1/sandboxes/{id}/undo-reset", withId(id))
          : api.POST("/api/v1/sandboxes/{id}/rewind", { ...withId(id), body: { revision: to } }),
      ),
    onSettled: async (replaced) => {
      await refreshSandbox(id);
      if (!replaced) return;
      onReplaced();
      // The button that had the focus has gone.
      goTo("picture");
    },
  });
}
