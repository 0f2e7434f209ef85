"""What staff tell a class's sandboxes to do."""

from typing import Annotated, Any

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.classes.issue_orders import (
    list_orders,
    open_class_sandbox,
    push_starting_point,
    reset_class,
    send_surprise,
    undo_class_reset,
)
from forkyard.classes.records import OrderRecord
from forkyard.kit.models import Arguments, Text
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.privileged import ClassEndpoint
from forkyard.web.common.schemas import Message, Page


class ClassReset(Arguments):
    seats: Annotated[list[Text], Field(min_length=1)] | None = Field(
        None, description="Their ids; everyone by default."
    )


class ClassUndo(Arguments):
    order: Annotated[int, Field(ge=1)] | None = Field(
        None, description="Its number; by default, the latest that can be undone."
    )


class WhichWorld(Arguments):
    scenario: Text | None = Field(None, description="By default, the class's first.")
    dataset: Text | None = None


class StartingPoint(Arguments):
    sandbox: Text = Field(description="One of the caller's own.")
    message: Message | None = None


class Surprise(Arguments):
    scenario: Text | None = Field(None, description="The class's first by default.")
    dataset: Text | None = None
    tool: Text = Field(description="A write tool.")
    arguments: dict[str, Any] = {}
    message: Message | None = None
    seats: list[Text] | None = Field(
        None, min_length=1, max_length=1000, description="Seats or teams; all by default."
    )


class OrderPage(Page[OrderRecord]):
    """Newest first."""


class OrderEndpoint(ClassEndpoint):
    def issued(self, order: OrderRecord) -> Response:
        self.details = {"order": order.number, "seats": len(order.seats) if order.seats else "all"}
        return reply(order)


class Orders(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("list_orders", {200: OrderPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The class's resets, undos, starting points and surprises."""
        return self.page(
            OrderPage, lambda skip, limit: list_orders(self.services, id)[skip : skip + limit]
        )


class ResetClass(OrderEndpoint):
    for_assistants = ("POST",)

    @operation("reset_class", {200: OrderRecord}, body=ClassReset, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Return seats to the starting point, and cancel their runs. Scores stay."""
        return self.issued(reset_class(self.services, id, self.body(ClassReset).seats, self.key))


class UndoClassReset(OrderEndpoint):
    for_assistants = ("POST",)

    @operation("undo_class_reset", {200: OrderRecord}, body=ClassUndo, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Bring back what a reset or a starting point replaced."""
        return self.issued(
            undo_class_reset(self.services, id, self.body(ClassUndo).order, self.key)
        )


class OwnSandbox(OrderEndpoint):
    @operation("open_class_sandbox", {201: SandboxRecord}, body=WhichWorld, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Open a sandbox to prepare a starting point in, on the class's version of a dataset."""
        given = self.body(WhichWorld)
        world = given.scenario, given.dataset
        return reply(open_class_sandbox(self.caller, id, world, self.key), 201)


class Start(OrderEndpoint):
    @operation("push_starting_point", {200: OrderRecord}, body=StartingPoint, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Reset everyone to a copy of a sandbox. Later resets and latecomers get it too."""
        given = self.body(StartingPoint)
        order = push_starting_point(self.caller, id, given.sandbox, given.message or None, self.key)
        return self.issued(order)


class Surprises(OrderEndpoint):
    @operation("send_surprise", {200: OrderRecord}, body=Surprise, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Call a write tool in everyone's sandbox, on top of their work."""
        given = self.body(Surprise)
        world, message = (given.scenario, given.dataset), given.message or None
        return self.issued(
            send_surprise(
                self.services,
                id,
                world,
                given.tool,
                given.arguments,
                message,
                self.key,
                given.seats,
            )
        )
