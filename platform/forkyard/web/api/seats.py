"""A learner's routes. Only joining and a seat's name need MongoDB."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.classes import learner_operations
from forkyard.classes.records import Attempt, ExerciseProgress, Seated, SeatRecord
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import operation
from forkyard.web.common.schemas import Code, one_line
from tenants.classes import joining, learners
from tenants.classes.joining import OtherSeat
from tenants.classes.records import Joined, Learner


class Join(Code):
    # As long as an email address, which staff can match with their roster.
    display_name: Annotated[str, StringConstraints(max_length=254), AfterValidator(one_line)]


class SeatCode(Code):
    other_seat: OtherSeat = Field(
        "leave",
        description="If the caller joined this class by typing a name: `leave` that seat, `merge` "
        "it with this one, or `ask`, which answers 409 `other_seat` with its `name`.",
    )


class JoinClass(Endpoint):
    @operation("join_class", {200: Joined, 201: Joined}, body=Join)
    def post(self, request: Request) -> Response:
        """Take a seat, and get its sandboxes. 200 where the caller has one in this class already.

        The seat is a new one, whatever the roster says, until staff confirm who it is.
        """
        given = self.body(Join)
        joined, new = joining.join(self.caller, given.code, given.display_name)
        return reply(joined, 201 if new else 200)


class Seats(Endpoint):
    @operation("list_my_seats", {200: [SeatRecord]})
    def get(self, request: Request) -> Response:
        """The caller's seats, the latest joined first."""
        return Response(learner_operations.list_my_seats(self.caller))


class RecoverSeat(Endpoint):
    @operation("recover_seat", {200: Seated}, body=SeatCode)
    def post(self, request: Request) -> Response:
        """Go to a seat with its own code: a personal one, or one from another device."""
        given = self.body(SeatCode)
        return reply(joining.enter_with_code(self.caller, given.code, given.other_seat))


class OneSeat(Endpoint):
    @operation("get_seat", {200: SeatRecord})
    def get(self, request: Request, id: str) -> Response:
        """One of the caller's seats, with its score."""
        return reply(learner_operations.get_seat(self.caller, id))

    @operation("leave_seat", {204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Leave the seat, as on a shared computer. Its work stays, and its code leads back."""
        learner_operations.leave_seat(self.caller, id)
        return Response(status=204)


class SeatSandboxes(Endpoint):
    @operation("open_seat", {200: Seated})
    def post(self, request: Request, id: str) -> Response:
        """The seat with its sandboxes, opening any that has expired."""
        return reply(learner_operations.open_seat(self.caller, id))


class SeatLearner(Endpoint):
    @operation("get_seat_learner", {200: Learner})
    def get(self, request: Request, id: str) -> Response:
        """The name that staff see for the seat."""
        seat = learner_operations.held_seat(self.caller, id).seat
        return reply(Learner(name=learners.in_seat(self.store.config, seat).name))


class Exercises(Endpoint):
    @operation("list_exercises", {200: [ExerciseProgress]})
    def get(self, request: Request, id: str) -> Response:
        """The exercises on this sandbox's dataset, with its seat's scores."""
        return Response(learner_operations.list_exercises(self.caller, id))


class Attempts(Endpoint):
    @operation(
        "attempt_exercise", {200: Attempt}, body={"type": "object", "additionalProperties": True}
    )
    def post(self, request: Request, id: str, exercise: str) -> Response:
        """Grade the sandbox as it stands. The body is the response, if one is asked for."""
        return reply(learner_operations.attempt_exercise(self.caller, id, exercise, self.json))
