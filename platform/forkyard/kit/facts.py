"""What differs between two worlds, in a scenario's own words where it has them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from forkyard.graph.server import Graph
from forkyard.kit.models import Data
from forkyard.kit.world import Call, Reader
from forkyard.worlds.digest import Element, elements

Kind = Literal["added", "removed", "changed"]


class Fact(NamedTuple):
    """Something that is so in a world: Fact("The north tank", "10 litres")."""

    subject: str
    state: str


class Change(Data):
    kind: Kind
    subject: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Survey:
    facts: dict[str, str]
    elements: Counter[Element]

    @classmethod
    def of(
        cls, call: Call, graph: Graph, facts: Callable[[Reader], Iterable[Fact]] | None
    ) -> "Survey":
        states: dict[str, list[str]] = {}
        for fact in facts(Reader(call, graph, "sandbox")) if facts else ():
            states.setdefault(fact.subject, []).append(fact.state)
        joined = {subject: "; ".join(each) for subject, each in states.items()}
        return cls(joined, Counter(elements(graph)[0]))


def changes(before: Survey, after: Survey) -> list[Change]:
    """Empty only if the worlds are the same. Where the facts show nothing, it counts elements."""
    told = [
        _change(subject, before.facts.get(subject), after.facts.get(subject))
        for subject in {**before.facts, **after.facts}
        if before.facts.get(subject) != after.facts.get(subject)
    ]
    old, new = _only_in(before, after), _only_in(after, before)
    return told or [_change(kind, old.get(kind), new.get(kind)) for kind in sorted({*old, *new})]


def _only_in(survey: Survey, other: Survey) -> dict[str, str]:
    kinds = Counter(each.kind for each in (survey.elements - other.elements).elements())
    return {f"{kind}s": f"{count:,} that the other side lacks" for kind, count in kinds.items()}


def _change(subject: str, before: str | None, after: str | None) -> Change:
    kind: Kind = "added" if before is None else "removed" if after is None else "changed"
    return Change(kind=kind, subject=subject, before=before, after=after)
