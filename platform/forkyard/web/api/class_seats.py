"""A class's seats, as staff see them: the roster, the board, a look inside, and the grades."""

from typing import get_args

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.classes import staff_operations
from forkyard.classes.records import Board, Watch
from forkyard.errors import BadInput
from forkyard.kit.models import Arguments, Text, dump, parse
from forkyard.kit.tables import write_csv, write_xlsx
from forkyard.storage.notifications import board_group
from forkyard.web.common.endpoint import as_download, reply
from forkyard.web.common.openapi import FILE, operation
from forkyard.web.common.privileged import ClassEndpoint
from forkyard.web.common.schemas import Name
from tenants.classes import (
    grades,
    learners,
    lms_layouts,
    merging,
    personal_links,
    roster,
    seat_list,
)
from tenants.classes.lms_layouts import Layout
from tenants.classes.records import Confirmations, MailReport, RosterReport, SeatEntry

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PREVIEW = OpenApiParameter("preview", bool, description="Report what it would do, and stop.")
_LAYOUT = OpenApiParameter("layout", enum=get_args(Layout), description="As this LMS imports it.")


class GradesLayout(Arguments):
    layout: Layout | None


class SeatName(Arguments):
    name: Name


class MergeTarget(Arguments):
    into: Text = Field(description="The id of a row of the roster, or of another seat.")


class SeatsToConfirm(Arguments):
    seats: list[Text] | None = Field(None, description="Their ids; all that are sure by default.")


class SeatsToMail(Arguments):
    seats: list[Text] | None = Field(
        None, description="Their ids; by default, all whose present code hasn't been mailed."
    )


class ClassSeats(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("list_seats", {200: [SeatEntry]})
    def get(self, request: Request, id: str) -> Response:
        """Every seat, by name, with the code that leads back to it."""
        return Response(seat_list.entries(self.store, id))


class SeatEndpoint(ClassEndpoint):
    def entry(self, seat_id: str) -> Response:
        return reply(seat_list.entry(self.store, self.classroom.id, seat_id))


class ClassSeat(SeatEndpoint):
    @operation("rename_seat", {200: SeatEntry}, body=SeatName)
    def patch(self, request: Request, id: str, seat: str) -> Response:
        """Correct a learner's name."""
        name = self.body(SeatName).name
        learners.rename(
            self.store.config, staff_operations.find_seat(self.services, id, seat), name
        )
        self.services.notify(board_group(id))
        return self.entry(seat)

    @operation("remove_seat", {204: None})
    def delete(self, request: Request, id: str, seat: str) -> Response:
        """Remove the seat with its sandboxes and scores, for good."""
        found = staff_operations.find_seat(self.services, id, seat)
        learners.forget(self.store.config, id, found)
        staff_operations.remove_seat(self.services, id, found)
        return Response(status=204)


class SeatMerge(SeatEndpoint):
    for_assistants = ("POST", "DELETE")

    @operation("merge_seat", {200: SeatEntry}, body=MergeTarget)
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Make one seat of two, with the sandboxes and the best scores of both.

        This is also how a typed name is confirmed as a row of the roster. The answer has the id
        that the seat goes by from now on.
        """
        into = self.body(MergeTarget).into
        merged = merging.merge(self.services, id, seat, into)
        self.details = {"into": into}
        return self.entry(merged)

    @operation("split_seat", {200: SeatEntry})
    def delete(self, request: Request, id: str, seat: str) -> Response:
        """Undo its merges. Each seat gets back what it brought, and this one a new code."""
        merging.split(self.services, id, seat)
        return self.entry(seat)


class KeepSeatApart(SeatEndpoint):
    for_assistants = ("POST",)

    @operation("keep_seat_apart", {200: SeatEntry})
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Say that a typed name is a person of their own, such as a guest or a namesake."""
        merging.keep_apart(self.services, id, seat)
        return self.entry(seat)


class SeatConfirmations(ClassEndpoint):
    for_assistants = ("POST",)

    @operation("confirm_seats", {200: Confirmations}, body=SeatsToConfirm)
    def post(self, request: Request, id: str) -> Response:
        """Merge each typed name that has a sure match with its row of the roster."""
        done = merging.confirm(self.services, id, self.body(SeatsToConfirm).seats)
        self.details = dump(done)
        return reply(done)


class PersonalLinks(ClassEndpoint):
    @operation("mail_personal_links", {200: MailReport}, body=SeatsToMail)
    def post(self, request: Request, id: str) -> Response:
        """Mail people on the roster the links to their seats. Repeat while some are `remaining`."""
        chosen = self.body(SeatsToMail).seats
        report = personal_links.send(self.store, self.site, self.classroom, chosen)
        self.details = {"sent": report.sent}
        return reply(report)


class SeatCode(SeatEndpoint):
    for_assistants = ("POST",)

    @operation("renew_seat_code", {200: SeatEntry})
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Give the seat a new code, and sign out every device. Its work stays."""
        staff_operations.renew_seat_code(self.services, id, seat)
        return self.entry(seat)


class WatchSeat(ClassEndpoint):
    for_assistants = ("POST", "DELETE")
    open_in_maintenance = True

    @operation("watch_seat", {200: Watch})
    def post(self, request: Request, id: str, seat: str) -> Response:
        """Open the seat's sandboxes to the caller, read-only, for a while. The learner is told."""
        return reply(staff_operations.watch_seat(self.services, id, self.caller.grant, seat))

    @operation("stop_watching_seat", {204: None})
    def delete(self, request: Request, id: str, seat: str) -> Response:
        """End the look now."""
        staff_operations.stop_watching_seat(self.services, id, self.caller.grant, seat)
        return Response(status=204)


class Roster(ClassEndpoint):
    def audit_action(self) -> str | None:
        previewing = self.request.query_params.get("preview") == "true"
        return "preview_roster" if previewing else super().audit_action()

    @operation("import_roster", {200: RosterReport}, body=FILE, parameters=[_PREVIEW])
    def post(self, request: Request, id: str) -> Response:
        """Make a seat for each person in a CSV or xlsx file, which is the whole body."""
        preview = request.query_params.get("preview", "false")
        if preview not in ("true", "false"):
            raise BadInput("preview must be true or false.")
        report = roster.merge(self.services, id, self.file, apply=preview == "false")
        self.details = report.model_dump(include={"applied", "added", "updated"})
        return reply(report)


class ClassBoard(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("get_board", {200: Board})
    def get(self, request: Request, id: str) -> Response:
        """How everyone is getting on. `/ws/classes/{id}` sends the same whenever it changes."""
        return reply(grades.named_board(self.services, id))


class GradesEndpoint(ClassEndpoint):
    audits_reads = True

    def download(self, content: bytes, kind: str, suffix: str, part: str = "") -> HttpResponse:
        name = "".join(c if c.isalnum() else " " for c in f"{self.classroom.name} {part}")
        file_name = "-".join([*name[:60].split(), f"grades.{suffix}"])
        return as_download(HttpResponse(content, content_type=kind), file_name)


class GradesCsv(GradesEndpoint):
    @operation("export_grades_csv", {200: FILE}, parameters=[_LAYOUT])
    def get(self, request: Request, id: str) -> HttpResponse:
        """A row for every seat, with its best score at each task."""
        layout = parse(GradesLayout, {"layout": request.query_params.get("layout")}).layout
        if layout:
            content = lms_layouts.as_csv(self.services, id, layout)
            return self.download(content, "text/csv; charset=utf-8", "csv", layout)
        content = write_csv(grades.sheet(self.services, id))
        return self.download(content, "text/csv; charset=utf-8", "csv")


class GradesXlsx(GradesEndpoint):
    @operation("export_grades_xlsx", {200: FILE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """The same as a workbook."""
        return self.download(write_xlsx(grades.sheet(self.services, id), "Grades"), XLSX, "xlsx")
