import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../api/client";
import { queryClient } from "../api/queries";
import type { Schemas } from "../api/types";
import { useDraft } from "../lib/drafts";
import { plural } from "../lib/format";
import { ActionDialog, ConfirmButton, Opener } from "../ui/Actions";
import { BusyButton } from "../ui/BusyButton";
import { TextToCopy } from "../ui/CopyButton";
import { Field, Form } from "../ui/Form";
import { Moment, Panel } from "../ui/Page";
import { ErrorNotice, Loading } from "../ui/States";

type Platform = Schemas["PlatformRecord"];

const queryKey = ["admin", "lms"];
const FIELDS = [
  ["name", "Name"],
  ["issuer", "Issuer (platform id)"],
  ["client_id", "Client id"],
  ["deployments", "Deployment ids, with spaces between"],
  ["login_url", "Authentication request URL"],
  ["token_url", "Access token URL"],
  ["keys_url", "Public key set URL"],
  ["addresses", "Its other hosts, such as the one that people open (optional)"],
  ["audience", "Audience of token requests (optional)"],
] as const;

async function changing(call: Parameters<typeof body>[0]) {
  await body(call);
  await queryClient.invalidateQueries({ queryKey });
}

export function Lms() {
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: () => body(api.GET("/api/v1/admin/lms")),
  });
  if (!data)
    return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading>Reading…</Loading>;
  const [key] = data.keys;
  return (
    <div className="panels">
      <Panel title="Platforms">
        {!data.platforms.length && <p className="muted">No LMS is registered.</p>}
        <ul className="entries">
          {data.platforms.map((platform) => (
            <PlatformEntry key={platform.id} platform={platform} />
          ))}
        </ul>
      </Panel>
      <RegistrationLink />
      <Panel title="Register by hand">
        <p className="muted">
          Give the LMS these, for an LTI 1.3 tool. Then enter what it gives you.
        </p>
        <h3>Login URL</h3>
        <TextToCopy text={data.login_url} />
        <h3>Launch, redirect and deep linking URL</h3>
        <TextToCopy text={data.launch_url} />
        <h3>Public key set URL</h3>
        <TextToCopy text={data.keys_url} />
        <div>
          <Opener label="Add a platform" icon="plus">
            {(close) => <PlatformDialog onClose={close} />}
          </Opener>
        </div>
      </Panel>
      {key && (
        <Panel title="Signing key">
          <p className="muted">
            Key {key.id}, made on <Moment at={key.created_at} />. Backups include it.
          </p>
          <div>
            <ConfirmButton
              label="Rotate the key"
              title="Sign with a new key?"
              action="Rotate"
              act={() => changing(api.POST("/api/v1/admin/lms/keys", { body: { after: key.id } }))}
            >
              <p>
                This one stays published until the next rotation. If it has leaked, rotate twice.
              </p>
            </ConfirmButton>
          </div>
        </Panel>
      )}
    </div>
  );
}

function PlatformEntry({ platform }: { platform: Platform }) {
  const { id, name, issuer, courses, deployments } = platform;
  const params = { path: { platform: id } };
  return (
    <li>
      <p>
        <strong>{name}</strong>{" "}
        {!deployments?.length && <span className="tag warn">No deployment id</span>}
        <small>
          {issuer} · {plural(courses, "course")}
        </small>
      </p>
      <Opener label="Change" aria-label={`Change ${name}`} className="compact">
        {(close) => <PlatformDialog platform={platform} onClose={close} />}
      </Opener>
      <ConfirmButton
        label="Remove"
        aria-label={`Remove ${name}`}
        className="compact"
        title={`Remove ${name}?`}
        action="Remove platform"
        act={() => changing(api.DELETE("/api/v1/admin/lms/platforms/{platform}", { params }))}
      >
        <p>
          Its launches are refused, and its courses are unlinked. Their classes and scores stay.
        </p>
      </ConfirmButton>
    </li>
  );
}

function RegistrationLink() {
  const [address, setAddress] = useState("");
  const make = useMutation({
    mutationFn: () => body(api.POST("/api/v1/admin/lms/registration-links", { body: { address } })),
  });
  return (
    <Panel title="Dynamic registration">
      <Form className="inline-form" submits={make}>
        <Field
          label="The LMS's address"
          type="url"
          required
          value={address}
          onChange={setAddress}
        />
        <BusyButton type="submit" busy={make.isPending}>
          Make a link
        </BusyButton>
      </Form>
      <ErrorNotice error={make.error} />
      {make.data && <TextToCopy text={make.data.text} />}
      <p className="muted small">Paste the link into that LMS. It works once, for an hour.</p>
    </Panel>
  );
}

function PlatformDialog({ platform, onClose }: { platform?: Platform; onClose: () => void }) {
  const draft = `platform ${platform?.id ?? "new"}`;
  const [typed, setTyped] = useDraft(
    `${draft}.typed`,
    Object.fromEntries(
      FIELDS.map(([name]) => [name, [platform?.[name] ?? []].flat().join(" ")]),
    ) as Record<(typeof FIELDS)[number][0], string>,
  );
  const words = (text: string) => text.split(/\s+/).filter(Boolean);
  const lists = { deployments: words(typed.deployments), addresses: words(typed.addresses) };
  const request = { body: { ...typed, ...lists, audience: typed.audience.trim() || null } };
  return (
    <ActionDialog
      draft={draft}
      title={platform?.name ?? "Add a platform"}
      action="Save the platform"
      act={() => changing(api.POST("/api/v1/admin/lms", request))}
      onClose={onClose}
    >
      {FIELDS.map(([name, label]) => (
        <Field
          key={name}
          label={label}
          required={!label.endsWith("(optional)")}
          readOnly={platform !== undefined && (name === "issuer" || name === "client_id")}
          value={typed[name]}
          onChange={(text) => setTyped({ ...typed, [name]: text })}
        />
      ))}
    </ActionDialog>
  );
}
