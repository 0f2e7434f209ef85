import { useMutation, useQuery } from "@tanstack/react-query";
import { Redirect, useLocation } from "wouter";
import { api, body } from "../api/client";
import { accountQuery, forgetVisitor, meQuery } from "../api/queries";
import { useTitle } from "../lib/hooks";
import { BusyButton } from "../ui/BusyButton";
import { ErrorNotice } from "../ui/States";

export function AccountPage() {
  useTitle("Account");
  const [, navigate] = useLocation();
  const me = useQuery(meQuery);
  const account = useQuery({ ...accountQuery, enabled: me.data?.signed_in === true });
  const signOut = useMutation({
    mutationFn: () => body(api.DELETE("/api/v1/sessions/current")),
    onSuccess: () => {
      void forgetVisitor();
      navigate("/");
    },
  });

  if (me.data?.signed_in === false) return <Redirect to="/sign-in" replace />;
  return (
    <div className="page narrow stack">
      <h1>Account</h1>
      {account.data && (
        <p>
          Signed in as <strong>{account.data.email}</strong>
        </p>
      )}
      <ErrorNotice error={me.error ?? account.error} />
      <p className="muted">
        When you sign out, your sandboxes stay with the account until they expire.
      </p>
      <BusyButton busy={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out
      </BusyButton>
      <ErrorNotice error={signOut.error} />
    </div>
  );
}
