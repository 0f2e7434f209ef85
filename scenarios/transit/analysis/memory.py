"""The kinds of finding that a city remembers, and how to write and read them."""

from typing import Any

from forkyard.kit import Draft, Finding, Memory, Reader
from forkyard.kit.memory import Remedy

BRIDGE, ELEVATOR, NOTE = "bridge", "elevator", "note"


def _mark_fixed(finding: Finding) -> Remedy | None:
    if finding.kind != ELEVATOR or finding.value != 0:
        return None
    platform = {subject.label.lower(): subject.key for subject in finding.about}
    return Remedy(
        label="Mark fixed", tool="report_elevator", arguments=platform | {"working": True}
    )


MEMORY = Memory("transit", about={"Station": "name", "Route": "label"}, remedy=_mark_fixed)


def bridge(percent: int, sign: str, about: list[tuple[str, str]], **report: Any) -> Draft:
    """Draft a bridge's finding. All share one topic, so the latest supersedes the others."""
    text = f"A bus bridge for the {sign} carried {percent}% of its planned riders."
    return MEMORY.draft(BRIDGE, "", text, about=about, value=percent, **report)


def elevator(
    station: str, route: str, names: tuple[str, str], working: bool, **report: Any
) -> Draft:
    state = "works" if working else "is out of service"
    text = f"The elevator to the {names[1]} platform at {names[0]} {state}."
    about = [("Station", station), ("Route", route)]
    return MEMORY.draft(ELEVATOR, repr(about), text, about=about, value=int(working), **report)


def last_bridge(world: Reader) -> Finding | None:
    """Find the latest bridge. A value out of range is ignored, since a bundle may hold any."""
    found = [each for each in MEMORY.in_force(world, BRIDGE) if 10 <= (each.value or 0) <= 200]
    return found[-1] if found else None


def elevators(world: Reader) -> dict[tuple[str, str], Finding]:
    """Get the elevator reports by station and route. A value of 0 is an outage."""
    reports = {}
    for each in MEMORY.in_force(world, ELEVATOR):
        keys = {subject.label: subject.key for subject in each.about}
        reports[keys.get("Station", ""), keys.get("Route", "")] = each
    return reports
