"""An admin's routes for load tests."""

from functools import partial

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.kit.models import dump
from forkyard.loadtests import operations, reports
from forkyard.loadtests.records import LoadComparison, LoadPlan, LoadReport, LoadTest
from forkyard.web.common.endpoint import as_download, reply
from forkyard.web.common.openapi import FILE, IDEMPOTENT, PAGED, operation
from forkyard.web.common.privileged import AdminEndpoint
from forkyard.web.common.schemas import Page


class LoadTestPage(Page[LoadTest]):
    """Newest first."""


class LoadTests(AdminEndpoint):
    @operation("list_load_tests", {200: LoadTestPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """Load tests, without their ticks."""
        return self.page(LoadTestPage, partial(reports.listed, self.store))

    @operation("start_load_test", {202: LoadReport}, body=LoadPlan, parameters=IDEMPOTENT)
    def post(self, request: Request) -> Response:
        """Queue a load test of this site. One runs at a time."""
        plan = self.body(LoadPlan)
        self.details = dump(plan)
        report = operations.start(self.services, plan, self.key)
        return reply(report, 202, f"{request.path}/{report.id}")


class OneLoadTest(AdminEndpoint):
    @operation("get_load_test", {200: LoadReport})
    def get(self, request: Request, test: str) -> Response:
        """The report, with its ticks so far."""
        return reply(reports.report(self.store, test))


class CancelLoadTest(AdminEndpoint):
    @operation("cancel_load_test", {200: LoadReport})
    def post(self, request: Request, test: str) -> Response:
        """Stop the test. Its tenants are deleted a moment later."""
        return reply(operations.cancel(self.services, test))


class CompareLoadTests(AdminEndpoint):
    @operation("compare_load_tests", {200: LoadComparison})
    def get(self, request: Request, test: str, second: str) -> Response:
        """Two reports, figure by figure."""
        both = (reports.report(self.store, each) for each in (test, second))
        return reply(operations.compare(*both))


class LoadTestJson(AdminEndpoint):
    @operation("export_load_test_json", {200: FILE})
    def get(self, request: Request, test: str) -> HttpResponse:
        """The report as a file."""
        content = reports.report(self.store, test).model_dump_json(indent=2)
        response = HttpResponse(content, content_type="application/json")
        return as_download(response, f"load-test-{test}.json")


class LoadTestCsv(AdminEndpoint):
    @operation("export_load_test_csv", {200: FILE})
    def get(self, request: Request, test: str) -> HttpResponse:
        """A row for each second, and a last one for the whole test."""
        content = operations.as_csv(reports.report(self.store, test))
        response = HttpResponse(content, content_type="text/csv; charset=utf-8")
        return as_download(response, f"load-test-{test}.csv")
