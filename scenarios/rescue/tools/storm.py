"""Hostile writes, through the statement that every tablet uses."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any, get_args

from forkyard.kit import Answer, BadInput, World, answered, write_tool
from forkyard.kit.wording import counted
from scenarios.rescue.analysis.reports import send, with_id
from scenarios.rescue.analysis.state import ExerciseState, is_valid
from scenarios.rescue.analysis.timekeeping import catch_up
from scenarios.rescue.models.answers import Weathered
from scenarios.rescue.models.requests import Report, Storm
from scenarios.rescue.models.world import Lease, Status
from scenarios.rescue.queries import reads
from scenarios.rescue.queries.reports import REPORT

RESENT_SHARE = 0.1


@write_tool("Send a storm")
def storm(world: World, asked: Storm) -> Answer[Weathered]:
    """Try to change worksites with forged, stale, expired and supporting leases, and resends."""
    catch_up(world)
    before = ExerciseState(world)
    reports = list(islice(_hostile(before, asked.seed), asked.writes))
    started = time.perf_counter()
    verdicts = [send(world, with_id(each)) for each in reports]
    total_ms = (time.perf_counter() - started) * 1000
    after, new = ExerciseState(world).worksites, [each for each in verdicts if not each.resend]
    timings = sorted(world.engine_ms(REPORT.name))
    weathered = Weathered(
        writes=len(verdicts),
        got_through=sum(each.applied for each in new),
        kept=len(new),
        resends=len(verdicts) - len(new),
        refused=dict(sorted(Counter(each.fence for each in new if each.fence).items())),
        worksites_changed=sum(after[each.id] != each for each in before.worksites.values()),
        engine_p95_ms=timings[len(timings) * 95 // 100],
        total_ms=round(total_ms, 1),
    )
    return answered(
        f"{weathered.got_through} of {counted(weathered.writes, 'hostile write')} got through. "
        f"{weathered.kept} were kept as reports, and {weathered.resends} were resends.",
        weathered,
    )


def _hostile(state: ExerciseState, seed: int) -> Iterator[Report]:
    random, sent = Random(seed), list[Report]()
    # A message from a silent team would end its silence.
    teams = [team.id for team in state.teams.values() if team.radio]
    if not teams:
        raise BadInput("No team has a radio to send with.")
    leases = [Lease(**row["lease"]) for row in state.world.read(reads.LEASES)]
    leases = [each for each in leases if each.team in teams]
    while True:
        if sent and random.random() < RESENT_SHARE:
            yield random.choice(sent)
            continue
        claim = _false_authority(random, state, teams, leases)
        now = state.worksites[claim["worksite"]].status
        status = random.choice([each for each in get_args(Status) if each != now])
        sent.append(Report(**claim, message=f"storm-{seed}-{len(sent) + 1}", status=status))
        yield sent[-1]


def _false_authority(
    random: Random, state: ExerciseState, teams: list[str], leases: list[Lease]
) -> dict[str, Any]:
    """Return a team, worksite, lease and epoch that must not pass the fence."""
    team, chance = random.choice(teams), random.random()
    if not leases or chance < 0.15:
        worksite = random.choice(list(state.worksites.values()))
        return {"team": team, "worksite": worksite.id, "lease": 0, "epoch": worksite.epoch}
    lease = random.choice(leases)
    shown = {"worksite": lease.worksite, "lease": lease.id, "epoch": lease.epoch}
    if chance < 0.3 and team != lease.team:
        return shown | {"team": team}
    leads = lease.role == "lead" and is_valid(lease, state.clock.minute)
    return shown | {"team": lease.team, "epoch": lease.epoch + leads * random.choice((-1, 1))}
