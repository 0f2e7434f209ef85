"""The facts that a diff of two sandboxes compares."""

from collections.abc import Iterator

from forkyard.kit import Fact, Reader
from forkyard.kit.wording import clock, counted
from scenarios.rescue.analysis.state import ExerciseState


def facts(world: Reader) -> Iterator[Fact]:
    now = ExerciseState(world).board
    playing = f", playing at {now.clock.speed} times" * bool(now.clock.speed)
    yield Fact("The clock", clock(now.clock.minute) + playing + ", ended" * now.clock.ended)
    for site in now.worksites:
        alive = f", {site.live} alive" * (site.live is not None)
        lead = f", led by {site.lead}" * bool(site.lead)
        yield Fact(site.id, f"{site.status}, triage {site.triage}{alive}{lead}, epoch {site.epoch}")
    for team in now.teams:
        held = team.lease
        works = f", {held.role} until {clock(held.expires)}" if held and not team.free else ""
        yield Fact(team.id, f"at {team.at}{works}, {team.welfare}{', no radio' * (not team.radio)}")
    for alert in now.alerts:
        yield Fact(f"The alert at {alert.worksite}", f"{alert.live} alive, waiting for a person")
    for waiting in now.queue:
        yield Fact(f"The reassignment of {waiting.worksite}", "waiting for a person")
    refused = sum(now.tally.refused.values())
    yield Fact("The record", f"{counted(now.tally.reports, 'report')}, {refused:,} refused")
