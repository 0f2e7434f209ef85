"""Finds what differs between two worlds, in the scenario's own words where it has them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from forkyard.graph.server import Graph
from forkyard.kit.models import Data
from forkyard.kit.world import Call, Fact, Reader
from forkyard.worlds.digest import Element, elements

Kind = Literal["added", "removed", "changed"]


class Change(Data):
    kind: Kind
    subject: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class WorldSummary:
    facts: dict[str, str]
    elements: Counter[Element]

    @classmethod
    def of(
        cls, call: Call, graph: Graph, facts: Callable[[Reader], Iterable[Fact]] | None
    ) -> "WorldSummary":
        states: dict[str, list[str]] = {}
        for fact in facts(Reader(call, graph, "sandbox")) if facts else ():
            states.setdefault(fact.subject, []).append(fact.state)
        joined = {subject: "; ".join(each) for subject, each in states.items()}
        return cls(joined, Counter(elements(graph)[0]))


def changes(before: WorldSummary, after: WorldSummary) -> list[Change]:
    """The facts that differ. If none does, it counts the nodes and edges that differ."""
    told = [
        _change(subject, before.facts.get(subject), after.facts.get(subject))
        for subject in {**before.facts, **after.facts}
        if before.facts.get(subject) != after.facts.get(subject)
    ]
    old, new = _only_in(before, after), _only_in(after, before)
    return told or [_change(kind, old.get(kind), new.get(kind)) for kind in sorted({*old, *new})]


def _only_in(world: WorldSummary, other: WorldSummary) -> dict[str, str]:
    kinds = Counter(each.kind for each in (world.elements - other.elements).elements())
    return {f"{kind}s": f"{count:,} that the other side lacks" for kind, count in kinds.items()}


def _change(subject: str, before: str | None, after: str | None) -> Change:
    kind: Kind = "added" if before is None else "removed" if after is None else "changed"
    return Change(kind=kind, subject=subject, before=before, after=after)
