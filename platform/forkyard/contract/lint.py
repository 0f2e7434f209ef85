"""The rules that make a write safe to replay, and quick however long the log is."""

import re
from typing import Any

from forkyard.graph.server import Graph
from forkyard.worlds.log import Write

_COMMENTS_AND_STRINGS = re.compile(
    r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", re.S
)
_FORBIDDEN = {
    r"\b(timestamp|date|time|datetime|localtime|localdatetime)(\.\w+)?\s*\(\s*\)": (
        "reads the clock: use `now`"
    ),
    r"\b(rand|randomUUID)\s*\(": "uses something random: derive ids from `seq`",
    r"\bid\s*\(": "uses an internal id, which differs after a replay",
    r"\b_Event\b|\b_Log\b|\$_": "touches the log, which the platform alone appends to",
    r"\bLOAD\s+CSV\b": "reads a file",
}
_SCANS = re.compile(r"(All Node Scan|Node By Label Scan) \| (?!\(_log:_Log\))(.*)")
_ENVELOPE = dict.fromkeys(["_event", "_bytes", "_room", "_after", "_at"])


def faults(write: Write[Any], template: Graph) -> list[str]:
    """What is wrong with a write, judged by its text and by its plan on the template."""
    body = _COMMENTS_AND_STRINGS.sub("''", write.cypher)
    found = [fault for pattern, fault in _FORBIDDEN.items() if re.search(pattern, body, re.I)]
    if not re.search(r"\bRETURN\b(?!.*\bRETURN\b).*\bAS\s+result\s*$", body, re.I | re.S):
        return [*found, "doesn't end in `RETURN {...} AS result`"]
    declared = {field.alias or name for name, field in write.parameters.model_fields.items()}
    if missing := set(re.findall(r"\$([A-Za-z]\w*)", body)) - declared:
        return [*found, f"uses ${min(missing)}, which its parameters' model lacks"]
    plan = template.explain(write.statement, dict.fromkeys(declared, "") | _ENVELOPE)
    scanned = (scan[2] for line in plan if (scan := _SCANS.search(line)))
    return [*found, *(f"scans for {node}: anchor it on an indexed key" for node in scanned)]
