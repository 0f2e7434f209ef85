import { useState, type ReactNode } from "react";
import { useLocation } from "wouter";
import { api, body, download } from "../api/client";
import { refreshSandbox } from "../api/queries";
import type { Sandbox } from "../api/types";
import { formatMoment, plural } from "../lib/format";
import { ActionButton, ActionDialog, ConfirmButton, Opener } from "../ui/Actions";
import { Field } from "../ui/Form";
import { MAX_COMPARED, NOW, START, type Alternative } from "./study";

export const MAX_NAME_LENGTH = 80;
const ONE = "/api/v1/sandboxes/{id}/alternatives/{alternative}";

interface Props {
  sandbox: Sandbox;
  saved: Alternative[];
  /** Its scenario exports GeoJSON. */
  mapped: boolean;
  chosen: string[];
  onChoose: (chosen: string[]) => void;
}

export function AlternativeList({ sandbox, saved, mapped, chosen, onChoose }: Props) {
  function entry(alternative: string, name: string, about: string, tag?: string, more?: ReactNode) {
    const ticked = chosen.includes(alternative);
    const geojson = () =>
      download(
        api.GET("/api/v1/sandboxes/{id}/geojson", {
          params: { path: { id: sandbox.id }, query: { alternative } },
          parseAs: "blob",
        }),
      );
    return (
      <li key={alternative}>
        <label className="check">
          <input
            type="checkbox"
            checked={ticked}
            disabled={!ticked && chosen.length >= MAX_COMPARED}
            onChange={() =>
              onChoose(
                ticked ? chosen.filter((each) => each !== alternative) : [...chosen, alternative],
              )
            }
          />
          <span>
            {name} {tag && <span className="tag good">{tag}</span>}
            <small className="muted">{about}</small>
          </span>
        </label>
        {more}
        {mapped && (
          <ActionButton
            className="quiet compact"
            icon="download"
            aria-label={`GeoJSON of ${name}`}
            act={geojson}
          >
            GeoJSON
          </ActionButton>
        )}
      </li>
    );
  }

  return (
    <ul className="entries alternatives" aria-label="Alternatives">
      {entry(START, "Untouched", "The dataset, with no change")}
      {saved.map((each) =>
        entry(
          each.id,
          each.name,
          `${plural(each.events, "event")}, saved ${formatMoment(each.saved_at)}` +
            (each.saved_by.startsWith("agent:") ? " by an agent" : "") +
            (each.imported ? ", imported" : ""),
          each.digest === sandbox.digest ? "As it is now" : undefined,
          !sandbox.watching && <Changes sandbox={sandbox} alternative={each} />,
        ),
      )}
      {entry(NOW, "Now", plural(sandbox.events, "event"))}
    </ul>
  );
}

function Changes({ sandbox, alternative }: { sandbox: Sandbox; alternative: Alternative }) {
  const [, navigate] = useLocation();
  const { id } = sandbox;
  const { name } = alternative;
  const params = { path: { id, alternative: alternative.id } };
  const change = (call: Promise<unknown>) => call.finally(() => refreshSandbox(id));
  return (
    <>
      {alternative.digest !== sandbox.digest && (
        <ActionButton
          className="compact"
          aria-label={`Return to ${name}`}
          act={async () => {
            await change(body(api.POST(`${ONE}/restore`, { params })));
            navigate(`/sandboxes/${id}`);
          }}
        >
          Return to
        </ActionButton>
      )}
      <Opener label="Rename" className="quiet compact" aria-label={`Rename ${name}`}>
        {(close) => (
          <Rename
            name={name}
            rename={(name) => change(body(api.PATCH(ONE, { params, body: { name } })))}
            onClose={close}
          />
        )}
      </Opener>
      <ConfirmButton
        label="Delete"
        className="quiet compact"
        aria-label={`Delete ${name}`}
        title="Delete this alternative?"
        action="Delete"
        act={() => change(body(api.DELETE(ONE, { params })))}
      >
        <p>“{name}” can't be brought back. The sandbox itself stays as it is.</p>
      </ConfirmButton>
    </>
  );
}

interface RenameProps {
  name: string;
  rename: (name: string) => Promise<unknown>;
  onClose: () => void;
}

function Rename({ name: before, rename, onClose }: RenameProps) {
  const [name, setName] = useState(before);
  return (
    <ActionDialog
      title="Rename this alternative"
      action="Rename"
      act={() => rename(name)}
      onClose={onClose}
    >
      <Field
        label="New name"
        required
        maxLength={MAX_NAME_LENGTH}
        value={name}
        onChange={setName}
      />
    </ActionDialog>
  );
}
