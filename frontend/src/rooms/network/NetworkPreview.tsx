import { plural } from "../../lib/format";
import { positionsOf } from "./positions";
import { scaleOf } from "./scales";
import { buildScene } from "./scene";
import { Sketch } from "./Sketch";
import type { Picture } from "./types";
import { usePalette } from "./usePalette";

export default function NetworkPreview({ world }: { world: unknown }) {
  const picture = world as Picture;
  const look = {
    palette: usePalette(),
    size: scaleOf(picture, "edge capacity"),
    colour: scaleOf(picture, "edge capacity"),
  };
  const label = `A graph of ${plural(picture.node_count, "node")} and ${plural(picture.edge_count, "edge")}`;
  return <Sketch scene={buildScene(picture, positionsOf(picture), look)} label={label} />;
}
