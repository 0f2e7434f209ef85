import type { Atlas } from "./atlas";
import { bulletColours } from "./map/colour";

/** Lines as their signs show them. */
export function Bullets({ atlas, routes }: { atlas: Atlas; routes: string[] }) {
  return (
    <span className="bullets">
      {routes.map((id) => {
        const route = atlas.routes.get(id);
        return (
          route && (
            <span key={id} className="bullet" style={bulletColours(route.color)}>
              {route.label}
            </span>
          )
        );
      })}
    </span>
  );
}
