"""A learner's assignments. None of these routes needs MongoDB."""

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.assignments import learner_operations
from forkyard.assignments.records import LearnerAssignment, TaskAttempt
from forkyard.kit.models import Arguments
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.api.assignments import ANY_RESPONSE
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, operation


class OpenAssignment(Arguments):
    start: bool = Field(False, description="Reset it to the starting point, which can be undone.")


class MyAssignments(Endpoint):
    @operation("list_my_assignments", {200: [LearnerAssignment]})
    def get(self, request: Request, id: str) -> Response:
        """The published ones, soonest due first, with this seat's variants and attempts."""
        return Response(learner_operations.list_my_assignments(self.caller, id))


class AssignmentSandbox(Endpoint):
    @operation("open_assignment", {200: SandboxRecord}, body=OpenAssignment, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str, assignment: str) -> Response:
        """The sandbox that it is done in: the seat's own, or its team's."""
        start = self.body(OpenAssignment).start
        return reply(
            learner_operations.open_assignment(
                self.caller, id, assignment, to_start=start, key=self.key
            )
        )


class TaskAttempts(Endpoint):
    @operation("attempt_task", {200: TaskAttempt}, body=ANY_RESPONSE, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str, assignment: str, task: str) -> Response:
        """Send `cypher`, an `answer`, `text` with `steps`, an exercise's response, or nothing."""
        return reply(
            learner_operations.attempt_task(self.caller, id, assignment, task, self.json, self.key)
        )
