import { Icon } from "../../../ui/Icon";
import { Chips } from "../Chips";
import type { Decided } from "../types";

const VERDICTS = {
  open: ["", "clock", "Undecided"],
  approved: ["good", "check", "Approved"],
  edited: ["warn", "fork", "Edited"],
  rejected: ["bad", "cross", "Rejected"],
  undone: ["", "stop", "Taken back"],
  replaced: ["", "fork", "Changed since"],
  stale: ["", "stop", "Out of date"],
} as const;

export function VerdictTag({ state }: { state: keyof typeof VERDICTS }) {
  const [tone, icon, text] = VERDICTS[state];
  return (
    <span className={`tag ${tone}`}>
      <Icon name={icon} />
      {text}
    </span>
  );
}

interface Props {
  label: string;
  decisions: Decided[];
  /** They are on several cases. */
  named?: boolean;
  chips?: boolean;
}

export function DecidedList({ label, decisions, named, chips }: Props) {
  return (
    <ul className="decided" aria-label={label}>
      {decisions.map(({ number, verdict, title, reason, cites, replaced, case: id }) => (
        <li key={`${number} ${title}`}>
          <VerdictTag state={replaced ? "replaced" : verdict} />
          <p>
            {named && `${id}: `}
            {title} {reason && <q className="muted">{reason}</q>}
          </p>
          {chips && cites.length > 0 && <Chips chips={cites} />}
        </li>
      ))}
    </ul>
  );
}
