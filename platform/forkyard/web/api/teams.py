"""Teams, as staff make them and as their members see them."""

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.classes import teams
from forkyard.classes.learner_operations import held_seat, open_team
from forkyard.classes.teams import MAX_MEMBERS, Team
from forkyard.kit.models import Arguments, Data, Text
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.sandbox import seat_actor
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, operation
from forkyard.web.common.privileged import ClassEndpoint
from forkyard.web.common.schemas import Name
from tenants.classes import learners


class TeamChange(Arguments):
    name: Name
    seats: list[Text] = Field(max_length=MAX_MEMBERS)


class TeamDraw(Arguments):
    size: int = Field(ge=2, le=MAX_MEMBERS)


class Teammate(Data):
    name: str
    actor: str = Field(description="How events name them.")
    me: bool


class Teams(ClassEndpoint):
    for_assistants = ("GET", "POST")

    @operation("list_teams", {200: [Team]})
    def get(self, request: Request, id: str) -> Response:
        """The class's teams."""
        return Response(teams.list_teams(self.store, id))

    @operation("create_team", {201: Team}, body=TeamChange, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Make one. Its seats leave any other."""
        given = self.body(TeamChange)
        return reply(
            teams.save_team(self.services, id, None, given.name, given.seats, self.key), 201
        )


class TeamDraws(ClassEndpoint):
    for_assistants = ("POST",)

    @operation("draw_teams", {200: [Team]}, body=TeamDraw, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Put the seats that have no team into new ones, at random."""
        return Response(teams.draw_teams(self.services, id, self.body(TeamDraw).size, self.key))


class OneTeam(ClassEndpoint):
    for_assistants = ("PUT",)

    @operation("change_team", {200: Team}, body=TeamChange)
    def put(self, request: Request, id: str, team: str) -> Response:
        """Rename it, or say who is in it. Whoever leaves keeps their scores."""
        given = self.body(TeamChange)
        return reply(teams.save_team(self.services, id, team, given.name, given.seats, None))

    @operation("delete_team", {204: None})
    def delete(self, request: Request, id: str, team: str) -> Response:
        """Delete it with its sandboxes. Its members keep their scores."""
        teams.delete_team(self.services, id, team)
        return Response(status=204)


class MyTeam(Endpoint):
    @operation("list_teammates", {200: [Teammate]})
    def get(self, request: Request, id: str) -> Response:
        """Who is in the seat's team. It is empty if the seat has none."""
        seat = held_seat(self.caller, id).seat
        return Response(
            [
                Teammate(name=name, actor=seat_actor(each), me=each == seat.id)
                for each, name in learners.in_team(self.store, seat).items()
            ]
        )

    @operation("open_team", {200: [SandboxRecord]})
    def post(self, request: Request, id: str) -> Response:
        """The team's sandboxes, one for each of the class's worlds."""
        return Response(open_team(self.caller, id))
