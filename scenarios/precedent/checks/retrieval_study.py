"""Does a search find cases with the same thing behind them? The simulator knows which those are."""

from collections.abc import Callable, Mapping, Sequence
from math import log2
from statistics import fmean
from typing import NamedTuple

from forkyard.kit import Reader
from scenarios.precedent.analysis.embedding import summary
from scenarios.precedent.analysis.search import Search
from scenarios.precedent.datasets.example import history
from scenarios.precedent.queries.recall import EXACT
from scenarios.precedent.schema.dataset import Disruption
from scenarios.precedent.simulation.cases import incident
from scenarios.precedent.simulation.situations import Wording, situation_of

TOP = 5
QUERIES_A_WORDING = 96
LIKE_DELAY = 30
SEED = "held-out"
WORDINGS: dict[str, Wording] = {"usual": "usual", "reworded": "held_out"}

Finder = Callable[[Disruption], Sequence[int]]
"""A finder returns indexes into the history, best first."""


class Scores(NamedTuple):
    recall: float
    mrr: float
    ndcg: float


def queries(seed: str, wording: Wording, count: int) -> list[Disruption]:
    return [incident(f"{seed}-{wording}", number, wording).case for number in range(count)]


def by_index(world: Reader) -> Finder:
    def find(case: Disruption) -> list[int]:
        found = Search(world, summary(case), TOP).precedents()
        return [int(each.id.removeprefix("D-")) - 1 for each in found]

    return find


def by_fields(past: Sequence[Disruption]) -> Finder:
    """The plain structured match: the same cause, then the nearest delay, then the nearest hour."""

    def find(case: Disruption) -> list[int]:
        def distance(place: int) -> tuple[bool, int, int]:
            old = past[place]
            return old.cause != case.cause, abs(old.delay - case.delay), abs(old.due - case.due)

        return sorted(range(len(past)), key=distance)[:TOP]

    return find


def score(find: Finder, past: Sequence[Disruption], asked: Sequence[Disruption]) -> Scores:
    """A case is relevant if its situation is the same, and counts double if its delay is close.

    Recall is out of five, or of fewer where fewer are relevant.
    """
    behind, scores = list(map(situation_of, past)), []
    for case in asked:
        gains = [
            (situation == situation_of(case)) * (1 + (abs(old.delay - case.delay) <= LIKE_DELAY))
            for old, situation in zip(past, behind, strict=True)
        ]
        found, best = [gains[place] for place in find(case)], sorted(gains, reverse=True)[:TOP]
        first = next((1 / rank for rank, gain in enumerate(found, 1) if gain), 0)
        scores.append(
            (sum(map(bool, found)) / sum(map(bool, best)), first, _dcg(found) / _dcg(best))
        )
    return Scores(*map(fmean, zip(*scores, strict=True)))


def _dcg(gains: Sequence[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))


def searches(
    desks: Mapping[str, Reader], count: int = QUERIES_A_WORDING
) -> list[list[str | float]]:
    """Return a row for each way to search and each wording: recall at 5, MRR and nDCG."""
    past = history()
    finders = {name: by_index(desk) for name, desk in desks.items()}
    return [
        [name, worded, *(round(each, 3) for each in score(find, past, asked))]
        for worded, wording in WORDINGS.items()
        for asked in [queries(SEED, wording, count)]
        for name, find in (finders | {"Structured match": by_fields(past)}).items()
    ]


def overlap(world: Reader, count: int = QUERIES_A_WORDING) -> float:
    """Return the share of an exact scan's top five that the index finds. A tie for fifth counts."""
    asked = [case for each in WORDINGS.values() for case in queries(SEED, each, count)]
    shares = []
    for case in asked:
        search = Search(world, summary(case), TOP)
        sent = search.parameters()
        exact = world.read(EXACT, vector=sent["vector"], most=sent["candidates"])
        exact = [row for row in exact if row["similarity"] >= sent["floor"]]
        if top := exact[:TOP]:
            nearest = {row["id"] for row in exact if row["similarity"] >= top[-1]["similarity"]}
            shares.append(sum(each.id in nearest for each in search.precedents()) / len(top))
    return fmean(shares)
