import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { SignedIn } from "../../account/SignedIn";
import { api, body } from "../../api/client";
import { useLinkCode } from "../../lib/hooks";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice, StatePage } from "../../ui/States";

export default function AssistPage() {
  const code = useLinkCode();
  const [, navigate] = useLocation();
  const accept = useMutation({
    mutationFn: () => body(api.POST("/api/v1/classes/assist", { body: { code } })),
    onSuccess: ({ id }) => navigate(`/classes/${id}`, { replace: true }),
  });
  return (
    <SignedIn>
      {({ email }) => (
        <StatePage icon="people" title="Assist in a class">
          <p className="muted">
            As {email}, you will see its board, and can look into sandboxes, pause, reset and undo.
          </p>
          <BusyButton className="primary" busy={accept.isPending} onClick={() => accept.mutate()}>
            Accept the invitation
          </BusyButton>
          <ErrorNotice error={accept.error} />
        </StatePage>
      )}
    </SignedIn>
  );
}
