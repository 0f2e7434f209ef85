import { queryClient } from "../api/queries";

/** One act often shows in several sections, and always in the audit log. */
export const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ["admin"] });
