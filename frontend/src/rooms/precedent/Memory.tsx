import { formatNumber, humanize, plural } from "../../lib/format";
import { useAnswer } from "../../shell/answers";
import { Disclosure } from "../../shell/evidence/DataView";
import { Statements } from "../../shell/evidence/Statements";
import type { Room } from "../../shell/room";
import type { Live } from "../../shell/useLiveRoom";
import { ErrorNotice, Loading } from "../../ui/States";
import type { Picture } from "./types";
import { EMBEDDERS } from "./words";

const MAX_CAUSES = 8;

export function Causes({ causes }: Pick<Picture, "causes">) {
  const counts = Object.entries(causes).sort(([, one], [, other]) => other - one);
  return (
    <ul className="causes" aria-label="Resolved cases, by cause">
      {counts.slice(0, MAX_CAUSES).map(([cause, count]) => (
        <li key={cause}>
          <span>{humanize(cause)}</span>{" "}
          <span className="cause-bar" style={{ width: `${(100 * count) / counts[0]![1]}%` }} />
          <span>{formatNumber(count)}</span>
        </li>
      ))}
    </ul>
  );
}

/** What the desk remembers, and how it searches that. */
export function Memory({ room, picture }: { room: Room; picture: Picture }) {
  return (
    <section className="desk-memory small" aria-labelledby="memory-title">
      <h2 id="memory-title" className="eyebrow">
        The desk's memory
      </h2>
      <p>
        {plural(picture.resolved, "resolved case")}, searched with {EMBEDDERS[picture.embedder]}.
      </p>
      <Disclosure title="By cause">
        <div className="stack">
          <Causes causes={picture.causes} />
          {room.live && <DeskStatements live={room.live} />}
        </div>
      </Disclosure>
    </section>
  );
}

function DeskStatements({ live }: { live: Live }) {
  const { answer, error, retry } = useAnswer(live, "desk");
  if (error) return <ErrorNotice error={error} retry={retry} />;
  return answer ? <Statements queries={answer.queries} /> : <Loading>Reading the desk…</Loading>;
}
