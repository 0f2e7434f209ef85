"""A class's seats, as staff see them: the roster, the board, a look inside, and the grades."""

from dataclasses import replace

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import BadInput
from forkyard.kit.models import Arguments, NoArguments, dump
from forkyard.kit.tables import write_csv, write_xlsx
from forkyard.runs.classes.records import Board, Watch
from forkyard.sandbox.seats import NoSuchSeat
from forkyard.settings.layer import board_group
from forkyard.web.endpoint import as_download, reply
from forkyard.web.openapi import FILE, operation
from forkyard.web.privileged import ClassEndpoint
from forkyard.web.schemas import Name
from tenants import grades, learners, roster
from tenants.learners import Learner
from tenants.records import RosterReport, SeatEntry

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PREVIEW = OpenApiParameter("preview", bool, description="Report what it would do, and stop.")


class SeatName(Arguments):
    name: Name


class ClassSeats(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("list_seats", {200: [SeatEntry]})
    def get(self, request: Request, id: str) -> Response:
        """Every seat, by name, with the code that leads back to it."""
        return Response(list(map(dump, learners.entries(self.store, id))))


class SeatEndpoint(ClassEndpoint):
    def entry(self, seat_id: str) -> Response:
        for entry in learners.entries(self.store, self.classroom.id):
            if entry.id == seat_id:
                return reply(entry)
        raise NoSuchSeat


class ClassSeat(SeatEndpoint):
    @operation("rename_seat", {200: SeatEntry}, body=SeatName)
    def patch(self, request: Request, id: str, seat: str) -> Response:
        """Correct a learner's name."""
        config, name = self.store.config, self.body(SeatName).name
        known = learners.among(config, [self.lectern.seat(seat).id]).get(seat, Learner(seat, ""))
        learners.save(config, id, [replace(known, name=name)])
        self.yard.dispatcher.wake(board_group(id))
        return self.entry(seat)

    @operation("remove_seat", {204: None})
    def delete(self, request: Request, id: str, seat: str) -> Response:
        """Remove the seat with its sandboxes and scores, for good."""
        self.lectern.seat(seat)
        learners.forget(self.store.config, id, seat)
        self.lectern.remove_seat(seat)
        return Response(status=204)


class SeatCode(SeatEndpoint):
    for_assistants = ("POST",)

    @operation("renew_seat_code", {200: SeatEntry})
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Give the seat a new code, and put every device out of it. Its work stays."""
        self.body(NoArguments)
        self.lectern.recode(seat)
        return self.entry(seat)


class Watching(ClassEndpoint):
    for_assistants = ("POST", "DELETE")

    @operation("watch_seat", {200: Watch})
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Open the seat's sandboxes to the caller, read-only, for a while. The learner is told."""
        self.body(NoArguments)
        return reply(self.lectern.watch(self.desk.grant, seat))

    @operation("stop_watching_seat", {204: None})
    def delete(self, request: Request, id: str, seat: str) -> Response:
        """End the look now."""
        self.lectern.stop_watching(self.desk.grant, seat)
        return Response(status=204)


class Roster(ClassEndpoint):
    @operation("import_roster", {200: RosterReport}, body=FILE, parameters=[_PREVIEW])
    def post(self, request: Request, id: str) -> Response:
        """Make a seat for each person in a CSV or xlsx file, which is the whole body."""
        preview = request.query_params.get("preview", "false")
        if preview not in ("true", "false"):
            raise BadInput("preview must be true or false.")
        report = roster.merge(self.yard, id, self.file, apply=preview == "false")
        self.details = report.model_dump(include={"applied", "added", "updated"})
        return reply(report)


class ClassBoard(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("get_board", {200: Board})
    def get(self, request: Request, id: str) -> Response:
        """How everyone is getting on. `/ws/classes/{id}` sends the same whenever it changes."""
        return reply(grades.named_board(self.yard, id))


class GradesEndpoint(ClassEndpoint):
    audits_reads = True

    def download(self, content: bytes, kind: str, suffix: str) -> HttpResponse:
        name = "".join(c if c.isalnum() else " " for c in self.classroom.name)
        file_name = "-".join([*name[:60].split(), f"grades.{suffix}"])
        return as_download(HttpResponse(content, content_type=kind), file_name)


class GradesCsv(GradesEndpoint):
    @operation("export_grades_csv", {200: FILE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """A row for every seat, with its best score at each task."""
        return self.download(
            write_csv(grades.sheet(self.yard, id)), "text/csv; charset=utf-8", "csv"
        )


class GradesXlsx(GradesEndpoint):
    @operation("export_grades_xlsx", {200: FILE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """The same as a workbook."""
        return self.download(write_xlsx(grades.sheet(self.yard, id), "Grades"), _XLSX, "xlsx")
