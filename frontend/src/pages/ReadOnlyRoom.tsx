import type { ReactNode } from "react";
import { roomOf } from "../rooms";
import { useReadOnlyRoom, type View } from "../shell/useReadOnlyRoom";
import { StatePage } from "../ui/States";

interface Props {
  view: View;
  banner: ReactNode;
  /** Begin at the first step, and not at the outcome. */
  play?: boolean;
}

export function ReadOnlyRoom({ view, banner, play = false }: Props) {
  const room = useReadOnlyRoom(view, banner, play);
  const entry = roomOf(view.scenario);
  if (entry) return <entry.Room room={room} />;
  return (
    <>
      {banner}
      <StatePage icon="info" title="This scenario has no room here">
        <p className="muted">This site can't draw a run of “{view.scenario}”.</p>
      </StatePage>
    </>
  );
}
