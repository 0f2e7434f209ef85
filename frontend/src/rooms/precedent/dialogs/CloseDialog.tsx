import { useDraft } from "../../../lib/drafts";
import { plural } from "../../../lib/format";
import type { Runner } from "../../../shell/room";
import { ActionDialog } from "../../../ui/Actions";
import { Check, Choice, Field } from "../../../ui/Form";
import { Notice } from "../../../ui/States";
import type { CaseFile } from "../types";
import { LONGEST_DELAY, nameLacks } from "../words";
import { Prose } from "../../../ui/Prose";
import { runToEnd } from "./runToEnd";

const SCORES: [string, string][] = [
  ["5", "5: worked"],
  ["4", "4: worked"],
  ["3", "3: mixed"],
  ["2", "2: failed"],
  ["1", "1: failed"],
];

interface Props {
  runner: Runner;
  file: CaseFile;
  onClose: () => void;
}

export function CloseDialog({ runner, file, onClose }: Props) {
  const { unhandled, parties } = file.coverage;
  const form = `close ${file.case.id}`;
  const [reason, setReason] = useDraft(`${form}.reason`, "");
  const [stated, setStated] = useDraft(`${form}.stated`, false);
  const [score, setScore] = useDraft(`${form}.score`, "4");
  const [delay, setDelay] = useDraft(`${form}.delay`, "");
  const [note, setNote] = useDraft(`${form}.note`, "");

  async function close() {
    if (unhandled && !reason.trim()) throw new Error("Say why the gap is left.");
    const outcome = { score: Number(score), final_delay: delay ? Number(delay) : null, note };
    await runToEnd(runner, "close", {
      case: file.case.id,
      gap_reason: reason,
      ...(stated && { outcome }),
    });
  }

  return (
    <ActionDialog
      title={`Close ${file.case.id}?`}
      action={unhandled ? "Close with a gap" : "Close it"}
      drastic={unhandled > 0}
      draft={form}
      act={close}
      onClose={onClose}
    >
      {unhandled > 0 && (
        <>
          <Notice
            tone="warn"
            title={`${plural(unhandled, "passenger is", "passengers are")} unhandled`}
          >
            <ul className="differences">
              {parties
                .filter(({ lacks }) => lacks.length)
                .map((party) => (
                  <li key={party.number}>
                    Party {party.number}: {nameLacks(party)}
                  </li>
                ))}
            </ul>
          </Notice>
          <Prose required label="Why the gap is left" value={reason} onChange={setReason} />
        </>
      )}
      <p>The case becomes a precedent, and the very next recall can find it.</p>
      <Check checked={stated} onChange={setStated}>
        State what really happened
        <small>Otherwise the outcome is simulated, and labelled so.</small>
      </Check>
      {stated && (
        <>
          <div className="case-fields">
            <Choice
              label="How it went"
              value={score}
              options={SCORES.slice(unhandled ? 1 : 0)}
              onChange={setScore}
            />
            <Field
              label="Final delay, min (optional)"
              type="number"
              min={0}
              max={LONGEST_DELAY}
              value={delay}
              onChange={setDelay}
            />
          </div>
          <Prose
            label="Note (optional)"
            help="Without one, it is composed from the case's facts."
            value={note}
            onChange={setNote}
          />
        </>
      )}
    </ActionDialog>
  );
}
