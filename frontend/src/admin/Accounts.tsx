import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../api/client";
import { queryClient } from "../api/queries";
import type { Account, Schemas } from "../api/types";
import { discardDraft, useDraft } from "../lib/drafts";
import { humanize } from "../lib/format";
import { ActionDialog, ConfirmButton, Opener } from "../ui/Actions";
import { Confirm } from "../ui/Confirm";
import { TextToCopy } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Choice, Field } from "../ui/Form";
import { Moment } from "../ui/Page";
import { Notice } from "../ui/States";
import { PagedTable } from "../ui/Table";
import { BlockButton } from "./Blocks";
import { refresh } from "./refresh";

type Entry = Schemas["AccountEntry"];

const ROLES: [Account["role"], string][] = [
  ["member", "Member"],
  ["instructor", "Instructor: makes classes"],
  ["admin", "Admin: runs the site and every class"],
];

const ofAccount = ({ id }: Entry) => ({ params: { path: { account: id } } });

export function Accounts() {
  return (
    <PagedTable
      label="Accounts"
      columns={["Address", "Role", "Since", ""]}
      queryKey={["admin", "accounts"]}
      fetchPage={(query) => body(api.GET("/api/v1/admin/accounts", { params: { query } }))}
      search="Search by address or role"
      empty="There are no accounts."
      actions={
        <Opener label="Invite someone" icon="plus" className="primary">
          {(close) => <Invite onClose={close} />}
        </Opener>
      }
    >
      {(account) => <Row key={account.id} account={account} />}
    </PagedTable>
  );
}

function Row({ account }: { account: Entry }) {
  const { email, role, invited, blocked } = account;
  return (
    <tr>
      <th scope="row">
        {email} {invited && <span className="tag">No password yet</span>}{" "}
        {blocked && <span className="tag bad">Blocked</span>}
      </th>
      <td>{humanize(role)}</td>
      <td>
        <Moment at={account.created_at} />
      </td>
      <td className="actions">
        {role !== "admin" && !blocked && <BlockButton targets={[[account.owner, email]]} />}
        <Opener label="Change role" className="compact">
          {(close) => <ChangeRole account={account} onClose={close} />}
        </Opener>
        <ConfirmButton
          label="Delete"
          className="compact"
          title="Delete this account?"
          action="Delete account"
          act={() =>
            body(api.DELETE("/api/v1/admin/accounts/{account}", ofAccount(account))).then(refresh)
          }
        >
          <p>{email} loses their account and its sandboxes. This can't be undone.</p>
        </ConfirmButton>
      </td>
    </tr>
  );
}

function ChangeRole({ account, onClose }: { account: Entry; onClose: () => void }) {
  const [role, setRole] = useState(account.role);
  async function change() {
    const request = { ...ofAccount(account), body: { role } };
    await body(api.PATCH("/api/v1/admin/accounts/{account}", request));
    // It may be the caller's own.
    await queryClient.invalidateQueries({ queryKey: ["account"] });
    await refresh();
  }
  return (
    <ActionDialog title="Change a role" action="Save" act={change} onClose={onClose}>
      <Choice label={`Role of ${account.email}`} value={role} options={ROLES} onChange={setRole} />
    </ActionDialog>
  );
}

function Invite({ onClose }: { onClose: () => void }) {
  const [email, setEmail] = useDraft("invite.email", "");
  const [role, setRole] = useDraft<Account["role"]>("invite.role", "instructor");
  const invite = useMutation({
    mutationFn: () => body(api.POST("/api/v1/admin/accounts", { body: { email, role } })),
    onSuccess() {
      discardDraft("invite");
      return refresh();
    },
  });
  if (invite.data) {
    const { account, link, mail } = invite.data;
    return (
      <Dialog title="Invited" onClose={onClose}>
        <p>
          This link sets the password of {account.email}. It works once, until{" "}
          <Moment at={link.expires_at} />. {mail === "sent" && "It has been mailed."}
          {mail === "printed" && "This site sends no mail, so pass it on yourself."}
        </p>
        {mail === "refused" && (
          <Notice tone="warn" title="The mail was not sent">
            <p>The mail server refused it, or didn't answer. Pass the link on yourself.</p>
          </Notice>
        )}
        <TextToCopy text={link.url} />
      </Dialog>
    );
  }
  return (
    <Confirm
      draft="invite"
      title="Invite someone"
      action="Invite"
      dismiss="Cancel"
      tone="primary"
      busy={invite.isPending}
      error={invite.error}
      onConfirm={() => invite.mutate()}
      onClose={onClose}
    >
      <Field label="Email" type="email" required value={email} onChange={setEmail} />
      <Choice label="Their role" value={role} options={ROLES} onChange={setRole} />
    </Confirm>
  );
}
