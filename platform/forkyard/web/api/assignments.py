"""Assignments, as staff write and run them."""

from functools import cached_property, partial

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.assignments import authoring, course_file, regrading, staff_operations, stored
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import (
    AssignmentRecord,
    CourseImport,
    Insight,
    OpenedAttempt,
    SeatWork,
    TaskAttempt,
)
from forkyard.assignments.spec import AssignmentDraft
from forkyard.assignments.staff_operations import Extension, Override, StaffMark
from forkyard.classes import classes
from forkyard.classes.staff_operations import change_class, find_seat_or_successor
from forkyard.classes.tasks import templates_of
from forkyard.errors import Forbidden
from forkyard.jobs.job_queue import JobRecord
from forkyard.kit.models import Arguments, Text, dump
from forkyard.kit.tables import write_csv, write_xlsx
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.api.class_seats import XLSX, GradesEndpoint
from forkyard.web.common.endpoint import as_download, reply
from forkyard.web.common.openapi import FILE, IDEMPOTENT, operation
from forkyard.web.common.privileged import ClassEndpoint
from forkyard.web.common.schemas import Name
from tenants.accounts import accounts
from tenants.classes import assignment_grades, classrooms
from tenants.classes.records import ClassRecord

ANY_RESPONSE = {"type": "object", "additionalProperties": True}
_SEED = OpenApiParameter("seed", str, description="Each gives another learner's variants.")
_SANDBOX = OpenApiParameter("sandbox", str, required=True, description="The preview's.")
_ONLY = OpenApiParameter("assignment", str, description="Only this one.")
_YAML = "application/yaml; charset=utf-8"


class Shift(Arguments):
    days: int = Field(0, ge=-3660, le=3660, description="How much later its times are.")


class AssignmentCopy(Shift):
    into: Text | None = Field(None, description="A class that you teach. By default, this one.")


class ClassCopy(Shift):
    name: Name


class Assignments(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("list_assignments", {200: [AssignmentRecord]})
    def get(self, request: Request, id: str) -> Response:
        """All of them, with their solutions."""
        return Response(authoring.list_assignments(self.services, id))

    @operation(
        "create_assignment", {201: AssignmentRecord}, body=AssignmentDraft, parameters=IDEMPOTENT
    )
    def post(self, request: Request, id: str) -> Response:
        """Make one. If it is published, its tasks are tried, and `warnings` has what was found."""
        made = authoring.save_assignment(
            self.caller, id, None, self.body(AssignmentDraft), self.key
        )
        self.details = {"assignment": made.id, "published": made.published}
        return reply(made, 201, f"{request.path}/{made.id}")


class AssignmentEndpoint(ClassEndpoint):
    @cached_property
    def marker(self) -> Marker:
        return staff_operations.marker_for(
            self.services, self.classroom.id, self.kwargs["assignment"]
        )

    def work_of(self, seat_id: str | None) -> Response:
        seat = (
            find_seat_or_successor(self.services, self.classroom.id, seat_id) if seat_id else None
        )
        emails = partial(accounts.emails_of, self.store.config)
        seed = self.request.query_params.get("seed", "")
        return reply(staff_operations.get_seat_work(self.marker, seat, seed, emails))


class OneAssignment(AssignmentEndpoint):
    for_assistants = ("GET",)

    @operation("get_assignment", {200: AssignmentRecord})
    def get(self, request: Request, id: str, assignment: str) -> Response:
        """One, with its solutions."""
        zone = classes.get(self.store, id).time_zone
        return reply(authoring.record_of(stored.get(self.store, id, assignment), zone))

    @operation(
        "replace_assignment", {200: AssignmentRecord}, body=AssignmentDraft, parameters=IDEMPOTENT
    )
    def put(self, request: Request, id: str, assignment: str) -> Response:
        """Save it anew. Attempts keep their marks until it is regraded."""
        draft = self.body(AssignmentDraft)
        self.details = {"published": draft.published}
        return reply(authoring.save_assignment(self.caller, id, assignment, draft, self.key))

    @operation("delete_assignment", {204: None})
    def delete(self, request: Request, id: str, assignment: str) -> Response:
        """Delete it with its attempts and scores, for good."""
        authoring.delete_assignment(self.services, id, assignment)
        return Response(status=204)


class CopyAssignment(AssignmentEndpoint):
    @operation(
        "copy_assignment", {201: AssignmentRecord}, body=AssignmentCopy, parameters=IDEMPOTENT
    )
    def post(self, request: Request, id: str, assignment: str) -> Response:
        """An unpublished copy, in this class or another."""
        given = self.body(AssignmentCopy)
        target, role = classrooms.for_staff(self.store.config, self.account, given.into or id)
        if role == "assistant":
            raise Forbidden("You don't teach that class.", code="instructor_only")
        originals = [self.marker.assignment]
        (copy,) = authoring.copy_assignments(
            self.services, originals, target.id, given.days, self.key
        )
        return reply(copy, 201)


class CopyClass(ClassEndpoint):
    @operation("copy_class", {201: ClassRecord}, body=ClassCopy, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """A new class of the caller's, with the same datasets and assignments, and nobody in it."""
        given, services, old = self.body(ClassCopy), self.services, classes.get(self.store, id)
        if not self.account.teaches:
            detail = "Open Forkyard from next term's course, and import this class's export there."
            raise Forbidden(detail, code="instructor_only")
        new = classrooms.create(
            services, self.account, given.name, templates_of(services, old), self.key
        )
        self.details["class"] = new.id
        change_class(
            services,
            new.id,
            time_zone=old.time_zone,
            exercises=old.exercises,
            varied=old.varied,
            sso_only=old.sso_only,
        )
        classrooms.change(self.store.config, new, roster_only=self.classroom.roster_only)
        authoring.copy_assignments(
            services, stored.of_class(self.store, id), new.id, given.days, self.key
        )
        return reply(classrooms.describe(services, new, self.account, self.site), 201)


class Course(ClassEndpoint):
    audits_reads = True

    @operation("export_course", {200: FILE}, parameters=[_ONLY])
    def get(self, request: Request, id: str) -> HttpResponse:
        """The assignments with their solutions, as YAML."""
        content = course_file.export_course(
            self.services, id, request.query_params.get("assignment")
        )
        return as_download(HttpResponse(content, content_type=_YAML), "assignments.yaml")

    @operation("import_course", {200: CourseImport}, body=FILE, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Add the assignments of a file, which is the whole body. They start unpublished."""
        return reply(course_file.import_course(self.services, id, self.file, self.key))


class ExampleCourse(ClassEndpoint):
    @operation("add_example_course", {200: CourseImport}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Add what fits this class of a model-written course of three weeks."""
        return reply(
            course_file.import_course(self.services, id, course_file.example_course(), self.key)
        )


class Preview(AssignmentEndpoint):
    for_assistants = ("GET", "POST")

    @operation("preview_assignment", {200: SeatWork}, parameters=[_SEED])
    def get(self, request: Request, id: str, assignment: str) -> Response:
        """What a learner would see, whether or not it is published."""
        return self.work_of(None)

    @operation("open_preview", {201: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str, assignment: str) -> Response:
        """A sandbox of the caller's own, as a learner would begin."""
        return reply(staff_operations.open_preview(self.caller, self.marker, self.key), 201)


class TaskTrials(AssignmentEndpoint):
    for_assistants = ("POST",)

    @operation("try_task", {200: TaskAttempt}, body=ANY_RESPONSE, parameters=[_SANDBOX, _SEED])
    def post(self, request: Request, id: str, assignment: str, task: str) -> Response:
        """Mark a response on the caller's own sandbox, and keep nothing."""
        sandbox, seed = (request.query_params.get(name, "") for name in ("sandbox", "seed"))
        return reply(
            staff_operations.try_task(self.caller, self.marker, task, sandbox, seed, self.json)
        )


class AssignmentInsight(AssignmentEndpoint):
    for_assistants = ("GET",)

    @operation("get_insight", {200: Insight})
    def get(self, request: Request, id: str, assignment: str) -> Response:
        """Each task's spread and commonest wrong answers, and each seat's scores."""
        return reply(assignment_grades.named_insight(self.marker))


class Regrade(AssignmentEndpoint):
    @operation("regrade_assignment", {202: JobRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str, assignment: str) -> Response:
        """Have a worker mark the attempts at tasks that have changed. The insight reports it."""
        return reply(regrading.regrade(self.marker, self.caller.grant.owner, self.key), 202)


class OneSeatsWork(AssignmentEndpoint):
    for_assistants = ("GET",)

    @operation("get_seat_work", {200: SeatWork})
    def get(self, request: Request, id: str, assignment: str, seat: str) -> Response:
        """What a seat sees, with its variants, its attempts and what staff have ruled."""
        return self.work_of(seat)


class Extensions(AssignmentEndpoint):
    @operation("extend_assignment", {200: SeatWork}, body=Extension, parameters=IDEMPOTENT)
    def put(self, request: Request, id: str, assignment: str, seat: str) -> Response:
        """Give one seat other times, or more attempts. It counts for earlier attempts too."""
        given, found = self.body(Extension), find_seat_or_successor(self.services, id, seat)
        self.details = given.model_dump(mode="json", exclude={"comment"})
        staff_operations.extend(self.marker, found, given, self.account.id, self.key)
        return self.work_of(seat)


class Overrides(AssignmentEndpoint):
    for_assistants = ("PUT",)

    @operation("override_score", {200: SeatWork}, body=Override, parameters=IDEMPOTENT)
    def put(self, request: Request, id: str, assignment: str, seat: str, task: str) -> Response:
        """Set a seat's score at a task, with the reason. Every override stays on its record."""
        given, found = self.body(Override), find_seat_or_successor(self.services, id, seat)
        self.details = {"score": given.score}
        staff_operations.override(self.marker, found, task, given, self.account.id, self.key)
        return self.work_of(seat)


class OneAttempt(AssignmentEndpoint):
    for_assistants = ("GET", "PUT")

    @operation("open_attempt", {200: OpenedAttempt})
    def get(self, request: Request, id: str, assignment: str, attempt: str) -> Response:
        """An attempt, with the picture of its sandbox at that revision."""
        return reply(staff_operations.open_attempt(self.marker, attempt))

    @operation("mark_attempt", {200: TaskAttempt}, body=StaffMark)
    def put(self, request: Request, id: str, assignment: str, attempt: str) -> Response:
        """Mark a written answer."""
        given = self.body(StaffMark)
        self.details = {"score": dump(given)["score"]}
        return reply(staff_operations.mark_written(self.marker, attempt, given, self.account.id))


class AssignmentCsv(AssignmentEndpoint, GradesEndpoint):
    @operation("export_assignment_csv", {200: FILE})
    def get(self, request: Request, id: str, assignment: str) -> HttpResponse:
        """A row for every seat, with each task's score and when its attempt arrived."""
        content = write_csv(assignment_grades.sheet(self.marker))
        return self.download(
            content, "text/csv; charset=utf-8", "csv", self.marker.assignment.spec.title
        )


class AssignmentXlsx(AssignmentEndpoint, GradesEndpoint):
    @operation("export_assignment_xlsx", {200: FILE})
    def get(self, request: Request, id: str, assignment: str) -> HttpResponse:
        """The same as a workbook."""
        content = write_xlsx(assignment_grades.sheet(self.marker), "Grades")
        return self.download(content, XLSX, "xlsx", self.marker.assignment.spec.title)
