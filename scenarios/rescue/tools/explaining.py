"""Why a report didn't count, and what the memory knew at a minute."""

from collections.abc import Iterator

from forkyard.kit import Answer, BadInput, NotInGraph, Reader, Row, answered, tool
from forkyard.kit.wording import clock, counted
from scenarios.rescue.analysis.state import ExerciseState, is_valid, observation
from scenarios.rescue.models.answers import Hop, Known, KnownTeam, KnownWorksite, Why
from scenarios.rescue.models.requests import WhichMinute, WhichReport
from scenarios.rescue.models.wording import REASONS, explained
from scenarios.rescue.models.world import AMBER_MINUTES, RED_MINUTES, Lease, Observation, Welfare
from scenarios.rescue.queries import reads, record


@tool("Why was it refused?")
def why(world: Reader, asked: WhichReport) -> Answer[Why]:
    """The path from a report, through the lease that it was written under, to the current lead."""
    latest = world.read(reads.LAST_FENCED) if asked.report is None else [{"id": asked.report}]
    if not latest:
        return answered("No report has been fenced.", Why(report=None, path=[], holder=None))
    rows = world.read(reads.REPORT, id=latest[0]["id"])
    if not rows:
        raise NotInGraph(f"No report has the id “{asked.report}”.")
    report, minute = observation(rows[0]), ExerciseState(world).clock.minute
    (walk,) = world.read(reads.WHY, id=report.id)
    current = Lease(**walk["current"]) if walk["current"] else None
    holder = walk["holder"] if is_valid(current, minute) else None
    verdict = f"didn't count: {REASONS[report.fence]}" if report.fence else "counted"
    return answered(
        f"{report.team}'s report on {report.worksite} {verdict}. {holder or 'No team'} leads now.",
        Why(report=report, path=list(_path(report, walk, current, holder)), holder=holder),
    )


def _path(
    report: Observation, walk: Row, current: Lease | None, holder: str | None
) -> Iterator[Hop]:
    times = f"seen {clock(report.seen)}, arrived {clock(report.arrived)}"
    yield Hop(kind="Observation", via=None, text=f"{report.team} on {report.worksite}: {times}")
    if reason := walk["reason"]:
        yield Hop(kind="RejectedWrite", via="CAUSED", text=explained(reason))
    chain = [Lease(**each) for each in walk["leases"] or ()]
    for number, lease in enumerate(chain):
        # A report that changed no status has no RejectedWrite, and names its lease itself.
        yield _lease_hop(lease, "FENCED_BY" if number else "UNDER" if reason else None)
    if not holder or current not in chain:
        via = "ON" if chain else "AGAINST" if reason else "ABOUT"
        yield Hop(kind="Worksite", via=via, text=report.worksite + ", with no lead" * (not holder))
        if holder and current:
            yield _lease_hop(current, "ON")
    if holder:
        yield Hop(kind="Team", via="HOLDS", text=f"{holder} leads {report.worksite}")


def _lease_hop(lease: Lease, via: str | None) -> Hop:
    end = f"until {clock(lease.expires)}"
    if lease.ended is not None:
        end = f"{lease.state.lower()} at {clock(lease.ended)}"
    held = f"{lease.team}'s {lease.role} lease, epoch {lease.epoch}"
    return Hop(kind="Lease", via=via, text=f"{held}: from {clock(lease.granted)}, {end}")


@tool("What was known at a minute")
def known_at(world: Reader, asked: WhichMinute) -> Answer[Known]:
    """The memory as it stood at the end of a minute, beside what was seen and had not arrived."""
    state = ExerciseState(world)
    now = state.clock.minute
    minute = now if asked.minute is None else asked.minute
    if minute > now:
        raise BadInput(f"minute: it is only {clock(now)}, which is minute {now}.")
    leases = world.read(record.LEASES_BY, minute=minute)
    unarrived = world.read(record.UNARRIVED, minute=minute, most=asked.most)
    known = Known(
        minute=minute,
        worksites=list(_worksites(state, minute, leases)),
        teams=list(_teams(world, minute, leases)),
        reports=state.reports(minute, asked.most),
        unarrived=list(map(observation, unarrived)),
        unarrived_count=world.read(record.UNARRIVED_COUNT, minute=minute)[0]["reports"],
    )
    alive = sum(bool(each.live) for each in known.unarrived)
    return answered(
        f"At {clock(minute)}, {counted(known.unarrived_count, 'report')} had been written and had "
        f"not arrived{f', {alive} of people alive' * bool(alive)}.",
        known,
    )


def _worksites(state: ExerciseState, minute: int, leases: list[Row]) -> Iterator[KnownWorksite]:
    changed = {row["worksite"]: row for row in state.world.read(record.CHANGES, minute=minute)}
    alerted = {row["worksite"] for row in state.world.read(record.ALERTED, minute=minute)}
    led = {row["worksite"]: row for row in leases if row["role"] == "lead"}
    for worksite in state.worksites:
        change, lease = changed.get(worksite, {}), led.get(worksite, {})
        yield KnownWorksite(
            id=worksite,
            status=change.get("status") or "OPEN",
            live=change.get("live"),
            lead=lease["team"] if lease.get("active") else None,
            epoch=lease.get("epoch", 0),
            alert=worksite in alerted,
        )


def _teams(world: Reader, minute: int, leases: list[Row]) -> Iterator[KnownTeam]:
    at = {row["team"]: row["worksite"] for row in leases}
    for row in world.read(record.SILENT, minute=minute):
        welfare = _welfare(minute - row["heard"])
        yield KnownTeam(**row, welfare=welfare, at=at.get(row["id"], row["base"]))


def _welfare(silent: int) -> Welfare:
    return "red" if silent >= RED_MINUTES else "amber" if silent >= AMBER_MINUTES else "green"
