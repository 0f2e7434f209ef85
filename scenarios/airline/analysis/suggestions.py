"""The cheapest plan that the search finds, and others that a controller might prefer to it."""

from collections.abc import Iterator
from functools import partial

from scenarios.airline.analysis.planner import Option, Planner
from scenarios.airline.models.answers import Idea

WITHOUT = {
    "No cancellations": {"cancel"},
    "No tail swaps": {"swap"},
    "No spare aircraft": {"spare"},
    "No reserve crews": {"reserve"},
    "No ferries": {"ferry"},
    "Spares and reserves only": {"cancel", "swap", "ferry"},
    "No standby used": {"spare", "reserve"},
}
STEPS = (1, 2, 3, 5, 8, 12, 17, 25)


def suggest_plans(planner: Planner, most: int) -> list[Idea]:
    """Return plans of different costs that should pass the checks, or else the nearest one."""
    found: dict[int, Idea] = {}
    nearest: list[Idea] = []
    for label in _candidate_plans(planner):
        idea = Idea(label=label, actions=planner.actions())
        if idea.actions and planner.passes:
            found.setdefault(planner.model.cost, idea)
        elif idea.actions and not nearest:
            nearest.append(idea.model_copy(update={"label": "Nearest to passing"}))
        if len(found) == most:
            break
    return [found[cost] for cost in sorted(found)] or nearest


def _candidate_plans(planner: Planner) -> Iterator[str]:
    """Put the planner in one plan after another, and yield each plan's label."""
    empty = planner.checkpoint()
    planner.search()
    yield "Full search"
    best, options = planner.checkpoint(), list(planner.promising)
    for label, kinds in WITHOUT.items():
        if barred := [move for move in planner.chosen if move.kinds & kinds]:
            planner.drop(barred)
            planner.descend(o for o in options if not any(move.kinds & kinds for move in o))
            planner.prune()
            yield label
            planner.restore(best)

    planner.restore(empty)
    planner.descend(options, until=lambda: planner.passes)
    yield "Just enough to pass"
    least = planner.checkpoint()
    parts: list[Option] = [o for o in options if set(o) <= set(best[1])]
    for more in STEPS:
        planner.descend(parts, until=partial(_has_moves, planner, len(least[1]) + more))
        yield "Part of the full plan"

    planner.restore(least)
    for option in sorted(options, key=planner.gain, reverse=True):
        if planner.gain(option) > 0:
            planner.add(option)
            yield "Another way"
            planner.restore(least)
    planner.restore(empty)
    for option in options:
        planner.add(option)
        yield "Another way"
        planner.restore(empty)


def _has_moves(planner: Planner, moves: int) -> bool:
    return len(planner.chosen) >= moves
