/** What can act as the account: its sessions and its API tokens. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { queryClient } from "../api/queries";
import type { Schemas } from "../api/types";
import { useDraft } from "../lib/drafts";
import { ActionButton } from "../ui/Actions";
import { BusyButton } from "../ui/BusyButton";
import { TextToCopy } from "../ui/CopyButton";
import { Field, Form } from "../ui/Form";
import { Moment, Panel } from "../ui/Page";
import { ErrorNotice, Notice } from "../ui/States";

const refresh = () => queryClient.invalidateQueries({ queryKey: ["account"] });

interface ListProps {
  name: string;
  list: () => Promise<Schemas["SessionRecord"][]>;
  verb: string;
  revoke: (id: string) => Promise<unknown>;
}

function Revocable({ name, list, verb, revoke }: ListProps) {
  const { data, error } = useQuery({ queryKey: ["account", name], queryFn: list, staleTime: 0 });
  if (!data?.length) return <ErrorNotice error={error} />;
  return (
    <ul className="entries">
      {data.map(({ id, name, created_at, used_at, current }) => (
        <li key={id}>
          <p>
            {name || "An unnamed device"}
            <small className="muted">
              Since <Moment at={created_at} />. Last used <Moment at={used_at} />.
            </small>
          </p>
          {current ? (
            <span className="tag good">This device</span>
          ) : (
            <ActionButton
              className="compact"
              aria-label={`${verb} ${name}`}
              act={() => revoke(id).then(refresh)}
            >
              {verb}
            </ActionButton>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Sessions() {
  return (
    <Panel title="Where you are signed in">
      <Revocable
        name="sessions"
        verb="Sign out"
        list={() => body(api.GET("/api/v1/account/sessions"))}
        revoke={(session) =>
          body(api.DELETE("/api/v1/account/sessions/{session}", { params: { path: { session } } }))
        }
      />
    </Panel>
  );
}

export function ApiTokens() {
  const [name, setName] = useDraft("token.name", "");
  const make = useMutation({
    mutationFn: () => body(api.POST("/api/v1/account/tokens", { body: { name } })),
    onSuccess: () => {
      setName("");
      return refresh();
    },
  });
  async function revoke(api_token: string) {
    const params = { path: { api_token } };
    await body(api.DELETE("/api/v1/account/tokens/{api_token}", { params }));
    if (make.data?.id === api_token) make.reset();
  }
  return (
    <Panel title="API tokens">
      <p className="muted">
        A script sends one as <code>Authorization: Bearer …</code>, and acts as you. It can't change
        this account.
      </p>
      <Form className="inline-form" submits={make}>
        <Field label="What it is for" required value={name} onChange={setName} />
        <BusyButton type="submit" icon="plus" busy={make.isPending}>
          Make a token
        </BusyButton>
      </Form>
      <ErrorNotice error={make.error} />
      {make.data && (
        <Notice tone="good" title="Copy it now. It won't be shown again.">
          <TextToCopy text={make.data.token} label="Copy token" />
        </Notice>
      )}
      <Revocable
        name="tokens"
        verb="Revoke"
        list={() => body(api.GET("/api/v1/account/tokens"))}
        revoke={revoke}
      />
    </Panel>
  );
}
