import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, body, download } from "../api/client";
import { forgetVisitor, meQuery, queryClient } from "../api/queries";
import type { Account } from "../api/types";
import { humanize } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { ActionButton, ActionDialog, Opener } from "../ui/Actions";
import { Panel } from "../ui/Page";
import { ChangePassword } from "./ChangePassword";
import { ApiTokens, Sessions } from "./Credentials";
import { PasswordField } from "./fields";
import { SignedIn } from "./SignedIn";

export default function AccountPage() {
  useTitle("Account");
  return <SignedIn>{(account) => <Settings account={account} />}</SignedIn>;
}

function useLeave() {
  const [, navigate] = useLocation();
  return () => {
    navigate("/");
    // Who this is comes first, or the header would ask for the account again.
    void queryClient.resetQueries({ queryKey: meQuery.queryKey }).then(forgetVisitor);
  };
}

function Settings({ account }: { account: Account }) {
  const leave = useLeave();
  return (
    <div className="page stack">
      <div className="page-heading">
        <div>
          <h1>Account</h1>
          <p className="muted">
            {account.email} <span className="tag">{humanize(account.role)}</span>
          </p>
        </div>
        <div className="row">
          <Link href="/classes" className="button">
            My classes
          </Link>
          {account.role === "admin" && (
            <Link href="/admin" className="button">
              Admin console
            </Link>
          )}
          <ActionButton act={() => body(api.DELETE("/api/v1/sessions/current")).then(leave)}>
            Sign out
          </ActionButton>
        </div>
      </div>
      <Sessions />
      <ApiTokens />
      {!account.invited && <ChangePassword />}
      <Panel title="Your data">
        <p className="muted">
          The export holds your account and each of your sandboxes.{" "}
          <Link href="/privacy">See what we keep, and for how long</Link>.
        </p>
        <div className="row">
          <ActionButton
            icon="download"
            act={() => download(api.GET("/api/v1/account/export", { parseAs: "blob" }))}
          >
            Export my data
          </ActionButton>
          {account.invited ? (
            <p className="muted">This account has no password. An admin can delete it for you.</p>
          ) : (
            <Opener label="Delete my account" icon="trash">
              {(close) => <DeleteAccount onClose={close} />}
            </Opener>
          )}
        </div>
      </Panel>
    </div>
  );
}

function DeleteAccount({ onClose }: { onClose: () => void }) {
  const [password, setPassword] = useState("");
  const leave = useLeave();
  return (
    <ActionDialog
      drastic
      title="Delete your account?"
      action="Delete account"
      act={() => body(api.POST("/api/v1/account/delete", { body: { password } })).then(leave)}
      onClose={onClose}
    >
      <p>
        Your sandboxes, sessions and API tokens go with it. Seats stay with their classes. This
        can't be undone.
      </p>
      <PasswordField value={password} onChange={setPassword} />
    </ActionDialog>
  );
}
