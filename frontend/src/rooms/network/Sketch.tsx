import "./sketch.css";

import { useRef } from "react";
import { useSize } from "../../lib/hooks";
import { bounds } from "../../shell/map/geometry";
import type { Scene } from "./scene";

const MARGIN = 24;

/** A still drawing: for the front page, for print, and where there is no WebGL. */
export function Sketch({ scene: { nodes, edges }, label }: { scene: Scene; label: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const box = bounds(nodes.length ? nodes : [{ x: 0, y: 0 }]);
  const fit = Math.min((width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
  const scale = Number.isFinite(fit) ? fit : 1;
  const at = new Map(
    nodes.map(({ id, x, y }) => [
      id,
      {
        x: width / 2 + (x - box.x - box.width / 2) * scale,
        y: height / 2 - (y - box.y - box.height / 2) * scale,
      },
    ]),
  );
  return (
    <div ref={frame} className="graph-sketch" role="img" aria-label={label}>
      <svg viewBox={`0 0 ${width} ${height}`}>
        {edges
          .toSorted((a, b) => a.zIndex - b.zIndex)
          .map(({ id, from, to, color, size, label: sign }) => (
            <path
              key={id}
              d={`M${at.get(from)!.x} ${at.get(from)!.y}L${at.get(to)!.x} ${at.get(to)!.y}`}
              stroke={color}
              strokeWidth={size}
              strokeDasharray={sign.startsWith("✕") ? "4 4" : undefined}
            />
          ))}
        {nodes.map(({ id, color, size }) => (
          <circle key={id} cx={at.get(id)!.x} cy={at.get(id)!.y} r={size * 0.8} fill={color} />
        ))}
        {nodes
          .filter(({ forceLabel }) => forceLabel)
          .map(({ id, label: name, size }) => (
            <text key={id} x={at.get(id)!.x + size + 3} y={at.get(id)!.y + 4}>
              {name}
            </text>
          ))}
      </svg>
    </div>
  );
}
