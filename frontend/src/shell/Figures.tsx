import { formatNumber } from "../lib/format";

export interface Figure {
  label: string;
  value: number;
  unit?: string;
  /** The whole of which the value is a part. */
  of?: number;
  /** The step that produced it. */
  step: number;
}

export interface Findings {
  summary?: string;
  figures: Figure[];
  /** Units, and whether the data is modelled. */
  note: string;
}

interface Props {
  findings: Findings;
  label?: string;
  /** The words of a figure's link to its evidence. */
  source: (step: number) => string;
  onOpen: (step: number) => void;
}

export function Figures({ findings, label = "Headline figures", source, onOpen }: Props) {
  return (
    <>
      {findings.summary && <p className="findings-summary">{findings.summary}</p>}
      {findings.figures.length > 0 && (
        <div>
          <ul className="figures" aria-label={label}>
            {findings.figures.map(({ label, value, unit, of, step }) => (
              <li key={label}>
                <button className="figure" onClick={() => onOpen(step)}>
                  <span className="figure-value">
                    {formatNumber(value)}
                    {unit}
                    {of !== undefined && <small> of {formatNumber(of)}</small>}
                  </span>{" "}
                  <span className="figure-label">{label}</span>{" "}
                  <span className="figure-source">{source(step)}</span>
                </button>
              </li>
            ))}
          </ul>
          <p className="figures-note muted">{findings.note}</p>
        </div>
      )}
    </>
  );
}
