import { select } from "d3-selection";
import "d3-transition";
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from "d3-zoom";
import { useEffect, useEffectEvent, useRef, useState, type RefObject } from "react";
import { prefersStillness, type Size } from "../../../lib/hooks";
import type { Box } from "./geometry";

const MOST_PIXELS_A_KM = 700;
const LEAST_SPAN_KM = 2.2;
const FILLED = 0.68;
const OVERLAY_PX = 78;
const GLIDE_MS = 650;
const STEP_MS = 200;

/** The view that holds a box of kilometres, clear of the caption and the legend. */
function fit(box: Box, { width, height }: Size): ZoomTransform {
  const scale = Math.min(
    (width * FILLED) / Math.max(box.width, LEAST_SPAN_KM),
    Math.max(height / 2, Math.min(height * FILLED, height - 2 * OVERLAY_PX)) /
      Math.max(box.height, LEAST_SPAN_KM),
  );
  return zoomIdentity
    .translate(width / 2, height / 2)
    .scale(scale)
    .translate(-box.x - box.width / 2, -box.y - box.height / 2);
}

/** Pans and zooms an element. It glides to each new frame, and holds it until a person moves away. */
export function useCamera(
  ref: RefObject<HTMLDivElement | null>,
  size: Size,
  world: Box,
  frame: Box,
  hold: boolean,
) {
  const [view, setView] = useState<ZoomTransform>();
  const [behaviour] = useState(() => zoom<HTMLDivElement, unknown>().clickDistance(6));
  const moved = useRef(false);

  useEffect(() => {
    const element = select(ref.current!);
    behaviour.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
      if (sourceEvent) moved.current = true;
      setView(transform);
    });
    // A double click would also be two picks.
    element.call(behaviour).on("dblclick.zoom", null);
    return () => void element.interrupt().on(".zoom", null);
  }, [ref, behaviour]);

  function target(ms: number) {
    const element = select(ref.current!).interrupt();
    return prefersStillness() || !ms ? element : element.transition().duration(ms);
  }

  function show(box: Box) {
    if (size.width && size.height) behaviour.transform(target(view ? GLIDE_MS : 0), fit(box, size));
  }

  function reframe() {
    moved.current = false;
    show(frame);
  }

  const onResize = useEffectEvent(() => {
    if (!size.width || !size.height) return;
    const margin = Math.max(world.width, world.height, LEAST_SPAN_KM);
    behaviour.scaleExtent([fit(world, size).k, MOST_PIXELS_A_KM]).translateExtent([
      [world.x - margin * 2, world.y - margin],
      [world.x + world.width + margin * 2, world.y + world.height + margin],
    ]);
    if (!moved.current) show(frame);
  });
  const onFrame = useEffectEvent(() => {
    if (hold) moved.current = true;
    else reframe();
  });
  useEffect(() => onResize(), [size.width, size.height]);
  useEffect(() => onFrame(), [frame.x, frame.y, frame.width, frame.height, hold]);

  return {
    view,
    reframe,
    show(box: Box) {
      moved.current = true;
      show(box);
    },
    zoomBy(factor: number) {
      moved.current = true;
      behaviour.scaleBy(target(STEP_MS), factor);
    },
    panBy(x: number, y: number) {
      moved.current = true;
      behaviour.translateBy(target(0), -x / (view?.k ?? 1), -y / (view?.k ?? 1));
    },
  };
}
