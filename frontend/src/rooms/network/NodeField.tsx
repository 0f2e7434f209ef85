import { Combobox } from "../../ui/Combobox";
import type { Node } from "./types";

const SUGGESTIONS = 8;

/** The nodes whose id or name has the text, those that start with it first. */
export function matching(nodes: Node[], text: string): Node[] {
  const typed = text.trim().toLowerCase();
  const rank = ({ id, name }: Node) => {
    const own = [id.toLowerCase(), name.toLowerCase()];
    if (own.includes(typed)) return 0;
    return own.some((each) => each.startsWith(typed))
      ? 1
      : own.some((each) => each.includes(typed))
        ? 2
        : 3;
  };
  return [0, 1, 2]
    .flatMap((wanted) => nodes.filter((node) => rank(node) === wanted))
    .slice(0, SUGGESTIONS);
}

interface Props {
  label: string;
  nodes: Node[];
  text: string;
  onType: (text: string) => void;
  onPick?: (node: Node) => void;
}

export function NodeField({ label, nodes, text, onType, onPick = ({ id }) => onType(id) }: Props) {
  return (
    <Combobox
      {...{ label, text, onType, onPick }}
      placeholder={nodes[0] ? `Such as ${nodes[0].name}` : ""}
      options={text.trim() ? matching(nodes, text) : []}
      render={({ id, name }) => (
        <>
          {name} {id !== name && <span className="muted small">{id}</span>}
        </>
      )}
    />
  );
}
