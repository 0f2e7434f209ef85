"""Teams: seats that share sandboxes.

A team is a Seat node that nobody holds, so that it owns sandboxes and obeys orders as a seat does.
It has `team_of` in place of `classroom`, which keeps it out of the class's seats.
"""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from forkyard.access.grants import SEAT_PREFIX
from forkyard.classes import seats
from forkyard.classes.classes import NoSuchClass
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.graph.statement import Statement
from forkyard.kit.models import Data
from forkyard.runs import lifecycle
from forkyard.sandboxes import registry
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import board_group, sandbox_group
from forkyard.storage.store import Store, hashed

MAX_MEMBERS = 12
MAX_TEAMS = 300

_SAVE = Statement(
    "teams.save",
    """
    MATCH (:Class {id: $classroom})
    UNWIND $teams AS team
    MERGE (t:Seat {id: team.id}) ON CREATE SET t.team_of = $classroom, t.made_at = timestamp()
    SET t.name = team.name, t.place = coalesce(t.place, team.place)
    WITH collect(team) AS teams
    OPTIONAL MATCH (s:Seat {classroom: $classroom})
    WITH teams, s, [team IN teams WHERE s.id IN team.seats | team.id][0] AS joins
    WITH teams, s, joins, joins IS NOT NULL OR s.team IN [team IN teams | team.id] AS moves
    FOREACH (_ IN CASE WHEN moves THEN [1] ELSE [] END | SET s.team = joins)
    RETURN count(*) AS found
    """,
)
_OF_CLASS = Statement(
    "teams.of_class",
    "MATCH (t:Seat {team_of: $classroom}) RETURN t.id AS id, t.name AS name "
    "ORDER BY t.made_at, t.place",
)
_MEMBERS = Statement(
    "teams.members",
    "MATCH (s:Seat {team: $id}) WITH s WHERE s.merged_into IS NULL RETURN s.id AS id",
)
_DISBAND = Statement("teams.disband", "MATCH (s:Seat {team: $id}) SET s.team = null")


class Team(Data):
    id: str
    name: str
    seats: list[str] = Field(description="Its members' ids.")


def names_in(store: Store, class_id: str) -> dict[str, str]:
    return {
        row["id"]: row["name"] for row in store.registry.read(_OF_CLASS, classroom=class_id).rows
    }


def members(store: Store, team_id: str) -> list[str]:
    return sorted(row["id"] for row in store.registry.read(_MEMBERS, id=team_id).rows)


def sandbox_ids(store: Store, team_id: str) -> list[str]:
    return [row["id"] for row in registry.of_owner(store, SEAT_PREFIX + team_id) if row["live"]]


def list_teams(store: Store, class_id: str) -> list[Team]:
    seated = seats.of_class(store, class_id).values()
    return [
        Team(
            id=team_id, name=name, seats=sorted(seat.id for seat in seated if seat.team == team_id)
        )
        for team_id, name in names_in(store, class_id).items()
    ]


def save_team(
    services: Services,
    class_id: str,
    team_id: str | None,
    name: str,
    seat_ids: Sequence[str],
    key: str | None,
) -> Team:
    """Make a team, or change one. A seat that it names leaves any other team."""
    store = services.store
    if team_id and team_id not in names_in(store, class_id):
        raise NotFound("This class has no such team.", code="unknown_team")
    if unknown := set(seat_ids) - seats.of_class(store, class_id).keys():
        raise BadInput(f"This class has no seat {min(unknown)[:40]}.", code="unknown_seat")
    own_id = team_id or hashed(class_id, IdempotencyKey.of(key).key)[:24]
    _save(services, class_id, [team := Team(id=own_id, name=name, seats=sorted(set(seat_ids)))])
    return team


def draw_teams(services: Services, class_id: str, size: int, key: str | None) -> list[Team]:
    """Put the seats that have no team into new ones at random, of `size` or as near as can be."""
    store, once = services.store, IdempotencyKey.of(key).key
    names, seated = names_in(store, class_id), seats.of_class(store, class_id).values()
    free = sorted(seat.id for seat in seated if seat.team is None and not seat.left)
    if free and hashed(once, "0")[:24] not in names:
        Random(once).shuffle(free)
        # Nobody is left alone, so a pair may be three.
        count = max(min(-(-len(free) // size), len(free) // 2), 1)
        titles = (
            f"Team {n}"
            for n in range(1, 2 * MAX_TEAMS + len(free))
            if f"Team {n}" not in names.values()
        )
        drawn = [
            Team(id=hashed(once, str(n))[:24], name=next(titles), seats=free[n::count])
            for n in range(count)
        ]
        _save(services, class_id, drawn)
    return list_teams(store, class_id)


def delete_team(services: Services, class_id: str, team_id: str) -> None:
    """Its sandboxes go with it, and its members keep their scores. Safe to repeat."""
    store = services.store
    if team_id not in names_in(store, class_id):
        raise NotFound("This class has no such team.", code="unknown_team")
    leaving, owned = members(store, team_id), sandbox_ids(store, team_id)
    store.registry.write(_DISBAND, id=team_id)
    lifecycle.delete_sandboxes(services, owned)
    seats.remove(store, [team_id])
    seats.announce(store, leaving)
    services.notify(board_group(class_id), *map(sandbox_group, owned))


def _save(services: Services, class_id: str, teams: Sequence[Team]) -> None:
    store = services.store
    before = list_teams(store, class_id)
    if len({team.id for team in (*before, *teams)}) > MAX_TEAMS:
        raise Conflict(f"A class has at most {MAX_TEAMS} teams.", code="too_many_teams")
    sent = [team.model_dump() | {"place": place} for place, team in enumerate(teams)]
    if not store.registry.write(_SAVE, classroom=class_id, teams=sent).rows:
        raise NoSuchClass
    ids, moved = {team.id for team in teams}, {seat for team in teams for seat in team.seats}
    touched = [team for team in before if team.id in ids or moved & set(team.seats)]
    seats.announce(store, [*moved, *(seat for team in touched for seat in team.seats)])
    # Whoever has left a team loses its sockets at once.
    owned = (each for team in touched for each in sandbox_ids(store, team.id))
    services.notify(board_group(class_id), *map(sandbox_group, owned))
