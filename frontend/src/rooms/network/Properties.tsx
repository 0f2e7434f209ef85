import { useState } from "react";
import { toText } from "../../console/values";
import { plural } from "../../lib/format";
import { write } from "../../shell/answers";
import type { Room } from "../../shell/room";
import { ActionButton, ActionDialog, Opener } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Field } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { byKey, hasFailed, type Edge, type Node, type Picked, type Picture } from "./types";

const EDGES_LISTED = 50;

interface Props {
  room: Room;
  picture: Picture;
  element: Node | Edge;
  /** The picture is of an earlier moment, so nothing in it can be changed. */
  then: boolean;
  onPick: (picked: Picked | undefined) => void;
}

/** One node or edge, with all that it has and what can be done to it. */
export function Properties({ room: { live, runner }, picture, element, then, onPick }: Props) {
  const nameOf = (key: number) => picture.nodes.find((node) => node.key === key)?.name;
  const nameEdge = ({ start, end }: Edge) =>
    `${nameOf(start)} ${picture.directed ? "→" : "–"} ${nameOf(end)}`;
  const isNode = "labels" in element;
  const own = isNode
    ? picture.edges.filter(({ start, end }) => [start, end].includes(element.key))
    : [];
  const which = isNode
    ? { node: byKey(element.key) }
    : { from: byKey(element.start), to: byKey(element.end) };
  const exactly = isNode ? which : { ...which, key: element.key };
  const failed = hasFailed(element);

  return (
    <section className="graph-properties stack" aria-label="Properties" tabIndex={0}>
      <div className="graph-properties-heading">
        <h2>{isNode ? element.name : nameEdge(element)}</h2>
        <button
          className="button quiet square"
          aria-label="Close the properties"
          onClick={() => onPick(undefined)}
        >
          <Icon name="cross" />
        </button>
      </div>
      <p>
        {(isNode ? element.labels : [element.type]).map((label) => (
          <span key={label} className="tag">
            {label}
          </span>
        ))}
        {failed && <span className="tag bad">Failed</span>}
      </p>
      <dl>
        {Object.entries(element.properties).map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{toText(value)}</dd>
          </div>
        ))}
      </dl>
      {live && runner && !then && (
        <div className="row" inert={runner.busy}>
          <ActionButton
            className="compact"
            act={() =>
              write(
                live.sandbox.id,
                `${failed ? "restore" : "fail"}_${isNode ? "node" : "edge"}`,
                exactly,
              )
            }
          >
            {failed ? "Restore it" : "Fail it"}
          </ActionButton>
          {!failed && (
            <BusyButton
              className="compact"
              icon="bolt"
              busy={runner.busy}
              onClick={() => runner.start.mutate({ procedure: "failure", arguments: which })}
            >
              Fail {isNode ? "it" : "the link"} and run
            </BusyButton>
          )}
          {!isNode && (
            <Opener label="Change capacity" className="compact">
              {(close) => (
                <CapacityDialog
                  edge={element}
                  onSet={(capacity) =>
                    write(live.sandbox.id, "set_capacity", { ...exactly, capacity })
                  }
                  onClose={close}
                />
              )}
            </Opener>
          )}
        </div>
      )}
      {isNode ? (
        <>
          <h3 className="eyebrow">{plural(own.length, "edge")}</h3>
          <ul>
            {own.slice(0, EDGES_LISTED).map((edge) => (
              <li key={edge.key}>
                <button className="link" onClick={() => onPick({ of: "edge", key: edge.key })}>
                  {nameEdge(edge)}
                </button>{" "}
                {hasFailed(edge) && <span className="tag bad">Failed</span>}
              </li>
            ))}
            {own.length > EDGES_LISTED && (
              <li className="muted">And more, which a query can list.</li>
            )}
          </ul>
        </>
      ) : (
        <ul>
          {[...new Set([element.start, element.end])].map((key) => (
            <li key={key}>
              <button className="link" onClick={() => onPick({ of: "node", key })}>
                Go to {nameOf(key)}
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function CapacityDialog(props: {
  edge: Edge;
  onSet: (capacity: number) => Promise<unknown>;
  onClose: () => void;
}) {
  const [text, setText] = useState(toText(props.edge.properties.capacity ?? 1));
  return (
    <ActionDialog
      title="Change the capacity"
      action="Change it"
      act={() => props.onSet(Number(text))}
      onClose={props.onClose}
    >
      <Field
        label="Capacity"
        type="number"
        min={0}
        step="any"
        required
        value={text}
        onChange={setText}
      />
    </ActionDialog>
  );
}
