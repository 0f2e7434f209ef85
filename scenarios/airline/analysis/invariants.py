"""Runs the four checks, and describes their faults."""

from collections.abc import Iterator

from forkyard.kit import Reader, Row, Statement
from forkyard.kit.wording import listing
from scenarios.airline.models.answers import Checked, Fault, Invariant
from scenarios.airline.queries import checks

INVARIANTS: dict[Invariant, tuple[str, Statement]] = {
    "duty_limit": ("Duty limit", checks.DUTY_LIMIT),
    "minimum_turn": ("Minimum turn", checks.MINIMUM_TURN),
    "tail_continuity": ("Tail continuity", checks.TAIL_CONTINUITY),
    "final_status": ("Final status", checks.FINAL_STATUS),
}
_WORDS = {
    "duty_limit": "Crew {subject} is on duty for {found} minutes; the limit is {wanted}.",
    "minimum_turn": "The {of} of {subject} has {found} minutes to turn, and needs {wanted}.",
    "tail_continuity": "{subject} leaves from {wanted}, but its {of} is at {found}.",
    "final_status": "{subject} is neither cancelled nor able to fly: its {of} is {found}.",
    "too_late": "{subject} is {found} minutes late. Over {wanted}, it must be cancelled.",
}


def run_checks(world: Reader) -> list[Checked]:
    return [failing for failing, _ in with_excused(world)]


def with_excused(world: Reader) -> Iterator[tuple[Checked, Checked]]:
    """Yield each check twice: with the faults that fail it, and with those that it excused."""
    for name, (title, statement) in INVARIANTS.items():
        rows = world.read(statement)
        if name == "tail_continuity":
            gaps = published_gaps(world, [row["subject"] for row in rows if row["excused"]])
            rows = [r | {"excused": (r["subject"], r["of"], r["found"]) in gaps} for r in rows]
        failing, excused = (
            [_fault(name, row) for row in rows if bool(row["excused"]) == wanted]
            for wanted in (False, True)
        )
        yield (
            Checked(invariant=name, title=title, faults=failing, excused=len(excused)),
            Checked(invariant=name, title=title, faults=excused),
        )


def published_gaps(world: Reader, flights: list[str]) -> set[tuple[str, str, str]]:
    """Find which of these flights were published with an aircraft or crew elsewhere, and where."""
    rows = world.template().read(checks.PUBLISHED_GAPS, flights=flights) if flights else []
    return {(row["subject"], row["of"], row["found"]) for row in rows}


def excused_summary(results: list[Checked]) -> str:
    """Return a sentence that counts the excused faults, or "" if there are none."""
    counts = [f"{each.title.lower()} ({each.excused:,})" for each in results if each.excused]
    return f" Excused, as no worse than with no disruption: {listing(counts)}." if counts else ""


def _fault(invariant: str, row: Row) -> Fault:
    return Fault(
        **row, text=_WORDS["too_late" if row["of"] == "delay" else invariant].format(**row)
    )


def failed_checks(results: list[Checked]) -> list[str]:
    return [f"{each.title.lower()} ({len(each.faults):,})" for each in results if each.faults]
