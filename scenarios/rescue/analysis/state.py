"""The state of the exercise in a graph. Each part is read once, when first needed."""

from collections.abc import Iterable
from typing import Any

from forkyard.kit import Reader, Row, lazy
from forkyard.kit.names import find
from scenarios.rescue.analysis.timekeeping import clock_of
from scenarios.rescue.models.requests import MAX_SHOWN_REPORTS
from scenarios.rescue.models.world import (
    Alert,
    Board,
    Clock,
    Lease,
    Observation,
    Reassignment,
    Tally,
    Team,
    Worksite,
)
from scenarios.rescue.queries import reads


def is_valid(lease: Lease | None, minute: int) -> bool:
    return lease is not None and lease.state == "ACTIVE" and lease.expires > minute


def observation(row: Row) -> Observation:
    return Observation(**row["report"], conflicts_with=row["conflicts_with"])


class ExerciseState:
    def __init__(self, world: Reader) -> None:
        self.world = world

    @lazy
    def clock(self) -> Clock:
        return clock_of(self.world)

    @lazy
    def _names(self) -> Row:
        return self.world.read(reads.NAMES)[0]

    def team_id(self, name: str, argument: str = "team") -> str:
        return find(name, self._names["teams"], "team", argument)

    def worksite_id(self, name: str) -> str:
        return find(name, self._names["worksites"], "worksite", "worksite")

    @lazy
    def worksites(self) -> dict[str, Worksite]:
        rows = self.world.read(reads.WORKSITES)
        return {row["worksite"]["id"]: Worksite(**row["worksite"]) for row in rows}

    @lazy
    def _team_rows(self) -> list[Row]:
        return self.world.read(reads.TEAMS)

    @lazy
    def teams(self) -> dict[str, Team]:
        return {row["team"]["id"]: self._team(**row) for row in self._team_rows}

    def _team(self, team: dict[str, Any], lease: dict[str, Any] | None) -> Team:
        held = Lease(**lease) if lease else None
        return Team(**team | {"lease": held, "free": not is_valid(held, self.clock.minute)})

    @lazy
    def trips(self) -> dict[str, tuple[str, str]]:
        """The origin and the worksite of each team that holds a valid lease."""
        return {
            row["team"]["id"]: (row["lease"]["origin"], row["lease"]["worksite"])
            for row in self._team_rows
            if not self.teams[row["team"]["id"]].free
        }

    @lazy
    def available(self) -> list[Team]:
        return [team for team in self.teams.values() if team.free and team.radio]

    @lazy
    def queue(self) -> list[Reassignment]:
        return [Reassignment(**row["waiting"]) for row in self.world.read(reads.QUEUE)]

    def reports(self, minute: int, most: int = MAX_SHOWN_REPORTS) -> list[Observation]:
        rows = self.world.read(reads.REPORTS, minute=minute, most=most)
        return list(map(observation, rows))

    @lazy
    def stored(self) -> int:
        return int(self.world.read(reads.STORED)[0]["reports"])

    @lazy
    def tally(self) -> Tally:
        return Tally(
            reports=self.stored,
            refused={row["reason"]: row["writes"] for row in self.world.read(reads.REFUSED)},
            conflicts=self.world.read(reads.CONFLICTS)[0]["conflicts"],
        )

    @lazy
    def board(self) -> Board:
        return Board(
            clock=self.clock,
            worksites=list(self.worksites.values()),
            teams=list(self.teams.values()),
            alerts=[Alert(**row["alert"], **row) for row in self.world.read(reads.ALERTS)],
            queue=self.queue,
            reports=self.reports(self.clock.minute),
            tally=self.tally,
        )


def valid_leads(teams: Iterable[Team]) -> dict[str, Lease]:
    leases = (team.lease for team in teams if team.lease and not team.free)
    return {lease.worksite: lease for lease in leases if lease.role == "lead"}


def unclaimed(
    worksites: Iterable[Worksite], teams: Iterable[Team], queue: list[Reassignment]
) -> list[Worksite]:
    """Return the worksites that are not closed, and that a claim would win."""
    taken = valid_leads(teams).keys() | {waiting.worksite for waiting in queue}
    return [each for each in worksites if each.id not in taken and each.status != "CLOSED"]
