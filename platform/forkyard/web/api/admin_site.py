"""An admin's routes about the site: its health, its limits, maintenance and sandboxes."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import controls, grants
from forkyard.access.controls import ADJUSTABLE
from forkyard.admin import overview, sandbox_search
from forkyard.admin.overview import Overview
from forkyard.admin.sandbox_search import SandboxEntry
from forkyard.errors import BadInput
from forkyard.history.rewinding import reset_sandbox
from forkyard.kit.models import Arguments, Data, Text
from forkyard.kit.scenario import no_such
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.sandboxes.records import SandboxRecord
from forkyard.settings.config import Config
from forkyard.web.api.admin_people import hash_if_address
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import IDEMPOTENT, SEARCHED, operation
from forkyard.web.common.privileged import AdminEndpoint
from forkyard.web.common.schemas import Message, Page
from tenants.accounts import admin_cache
from tenants.admin import directory
from tenants.connection import AccountsDown, about_server

MAX_QUOTA = 10**9


class Quota(Data):
    name: str
    description: str
    value: int
    default: int = Field(description="The operator's setting.")
    least: int


class QuotaChanges(Arguments):
    quotas: dict[Text, Annotated[int, Field(le=MAX_QUOTA)] | None] = Field(
        description="By name. Null returns one to its default."
    )


class MaintenanceNotice(Arguments):
    message: Message = ""


class SandboxEntryPage(Page[SandboxEntry]):
    """The most recently used first."""


def _minimum(name: str) -> int:
    return int(Config.model_fields[name].metadata[0].ge)


class SiteOverview(AdminEndpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        try:
            super().initial(request, *args, **kwargs)
        except AccountsDown:
            # This is where an admin looks to see which engine is down.
            if not admin_cache.was_admin(self.store, self.caller.grant.account):
                raise

    @operation("get_overview", {200: Overview})
    def get(self, request: Request) -> Response:
        """Sandboxes, pools, queues, workers and engines, as they are now."""
        mongodb = overview.probe("MongoDB", partial(about_server, self.store.config))
        return reply(overview.read(self.services, mongodb))


class Quotas(AdminEndpoint):
    @operation("list_quotas", {200: [Quota]})
    def get(self, request: Request) -> Response:
        """The limits that can change while the site runs."""
        limits = controls.limits(self.store)
        quotas = [
            Quota(
                name=name,
                description=str(Config.model_fields[name].description),
                value=getattr(limits, name),
                default=getattr(self.store.config, name),
                least=_minimum(name),
            )
            for name in ADJUSTABLE
        ]
        return Response(quotas)

    @operation("change_quotas", {200: [Quota]}, body=QuotaChanges)
    def patch(self, request: Request) -> Response:
        """Change limits, for every process and across restarts. Nothing over one is deleted."""
        changes = self.body(QuotaChanges).quotas
        for name, value in changes.items():
            if name not in ADJUSTABLE:
                raise BadInput(no_such("quota", name, list(ADJUSTABLE)))
            if value is not None and value < _minimum(name):
                raise BadInput(f"{name} must be at least {_minimum(name)}.")
        self.details = dict(changes)
        controls.override(self.store, changes)
        self.services.dispatcher.send_refill()
        return self.get(request)


class Maintenance(AdminEndpoint):
    @operation("begin_maintenance", {204: None}, body=MaintenanceNotice)
    def put(self, request: Request) -> Response:
        """Refuse new sandboxes, runs and writes. Reads go on, and runs in flight finish."""
        message = self.body(MaintenanceNotice).message
        self.details = {"message": message}
        controls.set_maintenance(self.store, message)
        return Response(status=204)

    @operation("end_maintenance", {204: None})
    def delete(self, request: Request) -> Response:
        """Open the site again."""
        controls.set_maintenance(self.store, None)
        return Response(status=204)


class AllSandboxes(AdminEndpoint):
    @operation("search_sandboxes", {200: SandboxEntryPage}, parameters=SEARCHED)
    def get(self, request: Request) -> Response:
        """By part of an id or a name, of a sandbox, its owner, class or dataset; or by IP."""
        store, text = self.store, self.search
        ids = directory.ids_named(store.config, text) if text else []
        owners = [*ids, *map(grants.owner_of, ids), *(grants.SEAT_PREFIX + each for each in ids)]
        address = hash_if_address(store, text) or "none"

        def fetch(skip: int, limit: int) -> list[SandboxEntry]:
            found = sandbox_search.search(store, text.lower(), owners, address, skip, limit)
            about = {each.id: (each.owner.partition("-")[2], each.class_id or "") for each in found}
            names = directory.names_of(store.config, set[str]().union(*about.values()))

            def named(entry: SandboxEntry) -> SandboxEntry:
                who, class_name = map(names.get, about[entry.id])
                person = {"learner" if entry.class_id else "email": who}
                return entry.model_copy(update=person | {"class_name": class_name})

            return list(map(named, found))

        return self.page(SandboxEntryPage, fetch)


class AnySandbox(AdminEndpoint):
    @operation("delete_any_sandbox", {204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Delete anyone's sandbox."""
        delete_sandbox(self.admin_caller, id)
        return Response(status=204)


class ResetAnySandbox(AdminEndpoint):
    @operation("reset_any_sandbox", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Reset anyone's sandbox. Its owner can undo that."""
        return reply(reset_sandbox(self.admin_caller, id, key=self.key))
