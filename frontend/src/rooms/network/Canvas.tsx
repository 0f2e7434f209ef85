import EdgeCurveProgram, { EdgeCurvedArrowProgram } from "@sigma/edge-curve";
import Graph from "graphology";
import { useEffect, useEffectEvent, useRef } from "react";
import Sigma from "sigma";
import type { NodeLabelDrawingFunction } from "sigma/rendering";
import { prefersStillness } from "../../lib/hooks";
import { bounds } from "../../shell/map/geometry";
import { Icon } from "../../ui/Icon";
import type { Palette, Scene } from "./scene";
import type { Picked } from "./types";

const FONT = "Inter Variable, system-ui, sans-serif";
/** Framing something goes no closer than a view of about this many nodes across. */
const NODES_ACROSS = 10;
/** More edges than this are left out while the view moves, for machines with weak graphics. */
const DRAWN_WHILE_MOVING = 5000;

interface Props {
  scene: Scene;
  palette: Palette;
  label: string;
  /** The nodes to bring into view, as their ids with spaces between. */
  framed: string;
  onPick: (picked: Picked | undefined) => void;
}

function graphOf({ nodes, edges, directed }: Scene): Graph {
  const graph = new Graph({ multi: true });
  for (const node of nodes) graph.addNode(node.id, node);
  for (const edge of edges) {
    const type = edge.curvature
      ? directed
        ? "curvedArrow"
        : "curve"
      : directed
        ? "arrow"
        : "line";
    graph.addDirectedEdgeWithKey(edge.id, edge.from, edge.to, { ...edge, type });
  }
  return graph;
}

const labelIn =
  ({ ink, paper }: Palette): NodeLabelDrawingFunction =>
  (context, { label, x, y, size }) => {
    Object.assign(context, {
      font: `12px ${FONT}`,
      fillStyle: ink,
      strokeStyle: paper,
      lineWidth: 3,
      lineJoin: "round",
    });
    context.strokeText(label ?? "", x + size + 3, y + 4);
    context.fillText(label ?? "", x + size + 3, y + 4);
  };

const motion = () => ({ duration: prefersStillness() ? 1 : 300 });

/** The graph, drawn by sigma.js with WebGL. */
export default function Canvas({ scene, palette, label, framed, onPick }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const sigma = useRef<Sigma>(undefined);
  const pick = useEffectEvent(onPick);

  useEffect(() => {
    const made = new Sigma(new Graph({ multi: true }), surface.current!, {
      allowInvalidContainer: true,
      enableEdgeEvents: true,
      enableCameraRotation: false,
      renderEdgeLabels: true,
      edgeLabelFont: FONT,
      edgeLabelWeight: "700",
      labelRenderedSizeThreshold: 4,
      labelDensity: 1.5,
      minEdgeThickness: 1,
      maxCameraRatio: 2,
      stagePadding: 40,
      zIndex: true,
      edgeProgramClasses: { curve: EdgeCurveProgram, curvedArrow: EdgeCurvedArrowProgram },
    });
    made.on("clickNode", ({ node }) => pick({ of: "node", key: Number(node) }));
    made.on("clickEdge", ({ edge }) => pick({ of: "edge", key: Number(edge) }));
    made.on("clickStage", () => pick(undefined));
    // The picture also changes size when the panels around it do.
    const observer = new ResizeObserver(() => made.resize().scheduleRefresh());
    observer.observe(surface.current!);
    sigma.current = made;
    return () => {
      observer.disconnect();
      made.kill();
    };
  }, []);

  useEffect(() => {
    const drawLabel = labelIn(palette);
    sigma.current!.setSettings({
      defaultDrawNodeLabel: drawLabel,
      defaultDrawNodeHover: drawLabel,
      edgeLabelColor: { color: palette.ink },
    });
  }, [palette]);

  useEffect(() => {
    sigma.current!.setSetting("hideEdgesOnMove", scene.edges.length > DRAWN_WHILE_MOVING);
    sigma.current!.setGraph(graphOf(scene));
  }, [scene]);

  useEffect(() => {
    const view = sigma.current!;
    const points = framed.split(" ").flatMap((id) => view.getNodeDisplayData(id) ?? []);
    if (!points.length) return;
    const { x, y, width, height } = bounds(points);
    const ratio = Math.max(
      1.5 * Math.max(width, height),
      Math.min(NODES_ACROSS / Math.sqrt(view.getGraph().order), 0.4),
    );
    const state =
      ratio < 1 ? { x: x + width / 2, y: y + height / 2, ratio } : { x: 0.5, y: 0.5, ratio: 1 };
    void view.getCamera().animate(state, motion());
  }, [framed]);

  const camera = () => sigma.current!.getCamera();
  return (
    <>
      <div ref={surface} className="graph-canvas" role="img" aria-label={label} />
      <div className="graph-zoom">
        <button
          className="button square"
          aria-label="Zoom in"
          onClick={() => void camera().animatedZoom(motion())}
        >
          <Icon name="plus" />
        </button>
        <button
          className="button square"
          aria-label="Zoom out"
          onClick={() => void camera().animatedUnzoom(motion())}
        >
          <Icon name="minus" />
        </button>
        <button
          className="button square"
          aria-label="Show the whole graph"
          onClick={() => void camera().animatedReset(motion())}
        >
          <Icon name="frame" />
        </button>
      </div>
    </>
  );
}
