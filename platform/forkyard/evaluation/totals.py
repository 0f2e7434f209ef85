"""Results, added up: overall, by scenario and by kind of question."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from forkyard.evaluation.asking import Result


def totals(results: Sequence[Result]) -> dict[str, Any]:
    def by(field: str) -> dict[str, Any]:
        names = dict.fromkeys(getattr(each, field) for each in results)
        return {name: _total([r for r in results if getattr(r, field) == name]) for name in names}

    return {"overall": _total(results), "scenarios": by("scenario"), "kinds": by("kind")}


def _total(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "asked": len(results),
        "passed": sum(each.cause is None for each in results),
        "correct": sum(each.correct for each in results),
        "grounded": sum(each.grounded for each in results),
        "tokens": sum(each.tokens for each in results),
        "seconds": round(sum(each.seconds for each in results), 1),
        "failures": dict(Counter(each.cause for each in results if each.cause).most_common()),
    }
