"""The bases of views that need an account, a place on a class's staff, or the admin's role."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, ClassVar

from rest_framework.request import Request

from forkyard.access import controls
from forkyard.core.caller import Caller
from forkyard.errors import Forbidden
from forkyard.storage import headroom
from forkyard.web.common import callers
from forkyard.web.common.endpoint import Endpoint
from tenants.accounts import admin_cache
from tenants.accounts.accounts import Account
from tenants.admin import audit
from tenants.admin.audit import AuditEntry
from tenants.classes import classrooms
from tenants.classes.classrooms import Classroom
from tenants.connection import AccountsDown

logger = logging.getLogger(__name__)


class AccountEndpoint(Endpoint):
    account: Account

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.account = callers.signed_in(self.store, self.caller.grant)


class SessionEndpoint(AccountEndpoint):
    """Closed to API tokens, so that a leaked one can't take the account over."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.caller.grant.secret:
            raise Forbidden("An API token can't do this. Sign in.", code="needs_session")


class AuditedEndpoint(AccountEndpoint):
    """Each write that `authorise` lets through goes into the audit log, whatever comes of it.

    Maintenance holds each back, unless the view is `open_in_maintenance`.
    """

    audits_reads: ClassVar[bool] = False
    open_in_maintenance: ClassVar[bool] = False
    details: dict[str, Any]
    """What the audit entry records: ids and settings, never a person's name or address."""
    _entry: AuditEntry | None = None

    def authorise(self, **route: str) -> None:
        """Refuse a caller who may not use this view."""

    def audit_action(self) -> str | None:
        """What the audit log calls this request."""
        handler = getattr(self, str(self.request.method).lower(), None)
        return getattr(handler, "operation_id", None)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.details = {}
        self.authorise(**kwargs)
        action = self.audit_action()
        writes = request.method not in callers.SAFE_METHODS
        if action and (self.audits_reads or writes):
            target = request.path.removeprefix("/api/v1/")
            self._entry = audit.begin(self.store.config, self.account.id, action, target)
        if action and writes and not self.open_in_maintenance:
            controls.read(self.store).require_open()

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            if self._entry:
                audit.finish(self.store.config, self._entry, response.status_code, self.details)
        except AccountsDown:
            logger.warning("The audit log lacks the outcome of %s", request.path)
        return super().finalize_response(request, response, *args, **kwargs)


class ClassEndpoint(AuditedEndpoint):
    """For the class's instructor and for admins. Other accounts get the 404 of no such class."""

    for_assistants: ClassVar[tuple[str, ...]] = ()
    """The methods that are open to its assistants too."""
    classroom: Classroom
    assisting: bool

    def authorise(self, **route: str) -> None:
        self.classroom, role = classrooms.for_staff(self.store.config, self.account, route["id"])
        self.assisting = role == "assistant"
        if self.request.method not in self.for_assistants:
            self.require_instructor()

    def require_instructor(self) -> None:
        if self.assisting:
            raise Forbidden("Only the class's instructor can do this.", code="instructor_only")


class AdminEndpoint(AuditedEndpoint):
    from_anywhere = True
    open_in_maintenance = True

    @property
    def admin_caller(self) -> Caller:
        return replace(self.caller, grant=replace(self.caller.grant, kind="admin"))

    def authorise(self, **route: str) -> None:
        callers.require_admin(self.account)
        admin_cache.update(self.store, self.account)
        if self.request.method not in callers.SAFE_METHODS:
            # An admin must be able to act on an engine that is out of memory.
            self._cleanup.enter_context(headroom.extra_memory(self.store))

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        with ExitStack() as self._cleanup:
            return super().dispatch(request, *args, **kwargs)
