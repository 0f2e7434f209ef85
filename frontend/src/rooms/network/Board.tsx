import { lazy, Suspense, useMemo, useState, type ReactNode } from "react";
import { useDraft } from "../../lib/drafts";
import { formatNumber, plural } from "../../lib/format";
import type { Room } from "../../shell/room";
import { Choice } from "../../ui/Form";
import { Loading } from "../../ui/States";
import { matching, NodeField } from "./NodeField";
import { positionsOf } from "./positions";
import { Properties } from "./Properties";
import { choicesOf, scaleOf, type By } from "./scales";
import { buildScene } from "./scene";
import { Sketch } from "./Sketch";
import type { AddedEdge, Lit, Picked, Picture } from "./types";
import { usePalette } from "./usePalette";

const Canvas = lazy(() => import("./Canvas"));

let webGl: boolean | undefined;
const hasWebGl = () => (webGl ??= Boolean(document.createElement("canvas").getContext("webgl")));

interface Props {
  room: Room;
  picture: Picture;
  then: boolean;
  lit?: Lit;
  proposed?: AddedEdge[];
  caption: ReactNode;
  /** Asks for the part of a large graph around a node that isn't drawn. */
  onAround: (name: string) => void;
  /** That name, once it has been asked for. */
  around?: string;
  notice?: string;
}

/** The drawing, with its search, its scales and the properties of what is picked. */
export function Board(props: Props) {
  const { room, picture, then, lit, proposed, caption, around, notice, onAround } = props;
  const palette = usePalette();
  const [search, setSearch] = useState("");
  const [colourBy, setColourBy] = useDraft<By>("graph.colour", "");
  const [sizeBy, setSizeBy] = useDraft<By>("graph.size", "");
  const [picked, pick] = useState<Picked>();
  const [sought, seek] = useState<{ id: string; over: string }>();

  const positions = useMemo(() => positionsOf(picture), [picture]);
  const [colours, sizes] = useMemo(
    () => [choicesOf(picture, false), choicesOf(picture, true)],
    [picture],
  );
  const colour = useMemo(() => scaleOf(picture, colourBy), [picture, colourBy]);
  const size = useMemo(() => scaleOf(picture, sizeBy), [picture, sizeBy]);
  const scene = useMemo(
    () => buildScene(picture, positions, { palette, colour, size, lit, proposed, picked }),
    [picture, positions, palette, colour, size, lit, proposed, picked],
  );
  const litIds = [
    ...scene.nodes.flatMap((node) => (node.lit ? [node.id] : [])),
    ...scene.edges.flatMap((edge) => (edge.lit ? [edge.from, edge.to] : [])),
  ].join(" ");
  const element = (picked?.of === "node" ? picture.nodes : picture.edges).find(
    ({ key }) => key === picked?.key,
  );
  const partial =
    picture.nodes.length < picture.node_count || picture.edges.length < picture.edge_count;
  const label = `A graph of ${plural(picture.node_count, "node")} and ${plural(picture.edge_count, "edge")}`;

  function show(key: number) {
    pick({ of: "node", key });
    seek({ id: String(key), over: litIds });
    setSearch("");
  }

  // The part that was asked for has come.
  const [arrivedAt, arrive] = useState<string>();
  const centre =
    around !== arrivedAt && around
      ? picture.nodes.find(({ id, name }) => [id, name].includes(around))
      : undefined;
  if (centre) {
    arrive(around);
    show(centre.key);
  }

  return (
    <div className="graph-board">
      {!room.reported && (
        <div className="graph-tools">
          <form
            role="search"
            onSubmit={(event) => {
              event.preventDefault();
              const [found] = matching(picture.nodes, search);
              if (partial && ![found?.id, found?.name].includes(search.trim()))
                onAround(search.trim());
              else if (found) show(found.key);
            }}
          >
            <NodeField
              label="Find a node"
              nodes={picture.nodes}
              text={search}
              onType={setSearch}
              onPick={({ key }) => show(key)}
            />
          </form>
          <Choice<By>
            label="Colour by"
            value={colourBy}
            options={[["", "None"], ...colours]}
            onChange={setColourBy}
          />
          <Choice<By>
            label="Size by"
            value={sizeBy}
            options={[["", "None"], ...sizes]}
            onChange={setSizeBy}
          />
        </div>
      )}
      <div className="graph-body">
        <div className="graph-view" data-lit={litIds.length > 0}>
          {room.reported || !hasWebGl() ? (
            <Sketch scene={scene} label={label} />
          ) : (
            <Suspense fallback={<Loading>Drawing your copy…</Loading>}>
              <Canvas
                {...{ scene, palette, label }}
                framed={sought?.over === litIds ? sought.id : litIds}
                onPick={pick}
              />
            </Suspense>
          )}
          {caption}
        </div>
        {element && (
          <Properties
            key={`${picked?.of} ${picked?.key}`}
            {...{ room, picture, element, then }}
            onPick={pick}
          />
        )}
      </div>
      <ul className="graph-legend" aria-label="Legend">
        {[
          ...(lit && litIds ? [[palette.lit, "Lit, and larger"]] : (colour?.legend ?? [])),
          ...(scene.nodes.some(isFailed) || scene.edges.some(isFailed)
            ? [[palette.failed, "✕ Failed"]]
            : []),
          ...(scene.edges.some(({ label: sign }) => sign.startsWith("+"))
            ? [[palette.added, "+ New"]]
            : []),
        ].map(([fill, says], at) => (
          <li key={at}>
            <svg viewBox="0 0 10 10" aria-hidden>
              <circle cx={5} cy={5} r={5} fill={fill} />
            </svg>
            {says}
          </li>
        ))}
        <li>
          {partial
            ? `${formatNumber(picture.nodes.length)} of ${plural(picture.node_count, "node")} are drawn. Find any other to go there.`
            : `${plural(picture.node_count, "node")}, ${plural(picture.edge_count, picture.directed ? "directed edge" : "edge")}.`}
          {picture.positions === "layout" && " Positions are only a layout."}
        </li>
        {notice && (
          <li>
            <span role="status">{notice}</span>
          </li>
        )}
      </ul>
    </div>
  );
}

const isFailed = ({ label }: { label: string }) => label.startsWith("✕");
