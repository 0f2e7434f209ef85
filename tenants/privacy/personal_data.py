"""All that is kept about one account: handing it over, and deleting it."""

import io
import json
import zipfile
from typing import Any

from forkyard.access import blocks, grants
from forkyard.access.grants import Grant
from forkyard.assignments.learner_operations import list_my_assignments
from forkyard.bundles.operations import bundle_of
from forkyard.classes import results, seats
from forkyard.classes.learner_operations import get_seat
from forkyard.classes.seats import Seat
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.datasets.library import describe
from forkyard.errors import Conflict
from forkyard.jobs import job_queue
from forkyard.kit.models import dump
from forkyard.runs import lifecycle
from forkyard.sandboxes import registry
from forkyard.sandboxes.operations import list_sandboxes
from forkyard.storage import rates
from forkyard.storage.files import SUFFIX
from forkyard.storage.store import moment
from forkyard.worlds import lessons
from tenants.accounts import accounts, password_links, sessions, single_sign_on
from tenants.accounts.accounts import Account
from tenants.accounts.records import AccountRecord
from tenants.admin import audit
from tenants.classes import classrooms, learners
from tenants.connection import accounts_database

EXPORT_VERSION = 1
EXPORTS_PER_MINUTE = 5
_ALL = 10**6


def export(caller: Caller, account: Account) -> bytes:
    """A zip of `account.json`, a bundle of each sandbox, and each version of a dataset."""
    store, services, owner = caller.store, caller.services, caller.grant.owner
    rates.spend(store, "exports of an account", account.id, EXPORTS_PER_MINUTE)
    sandboxes = list_sandboxes(caller, 0, _ALL)
    taught = [each for each in classrooms.listed(store, account, 0, _ALL) if each.role != "admin"]
    datasets = [each for each in services.templates(owner) if describe(each, owner).mine]
    about = {
        "version": EXPORT_VERSION,
        "account": dump(AccountRecord.of(account)),
        "sessions": list(map(dump, sessions.listed(store, caller.grant, account.id, api=False))),
        "api_tokens": list(map(dump, sessions.listed(store, caller.grant, account.id, api=True))),
        "sandboxes": list(map(dump, sandboxes)),
        "classes": list(map(dump, taught)),
        "datasets": [dump(describe(each, owner)) for each in datasets],
        "seats": [
            _about_seat(caller, account, each.seat) for each in seats.held(store, caller.person)
        ],
        "lessons": lessons.of_owner(store, owner),
        "audit": list(map(dump, audit.by_actor(store.config, account.id))),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("account.json", json.dumps(about, indent=2, ensure_ascii=False))
        for each in datasets:
            name = f"datasets/{each.scenario}/{each.dataset}"
            archive.writestr(name, library.content_of(services, each))
        for each in library.earlier_versions(services, owner):
            name = f"datasets/{each.scenario}/{each.dataset}.{each.id[:8]}"
            archive.writestr(name, library.content_of(services, each))
        for sandbox in sandboxes:
            archive.writestr(f"sandboxes/{sandbox.id}{SUFFIX}", bundle_of(caller, sandbox.id))
    return content.getvalue()


def _about_seat(caller: Caller, account: Account, seat: Seat) -> dict[str, Any]:
    learner = learners.in_seat(caller.store.config, seat)
    # A seat's code can be passed on, so holding the seat doesn't make the roster's row theirs.
    own_row = accounts.normal_email(learner.email) == account.email
    return dump(get_seat(caller, seat.id)) | {
        "name": learner.name,
        "email": learner.email if own_row else "",
        "student_id": learner.student_id if own_row else "",
        "on_roster": learner.on_roster,
        "attempts": [
            attempt | {"at": moment(attempt["at"]).isoformat()}
            for attempt in results.attempts(caller.store, seat)
        ],
        "assignments": list(map(dump, list_my_assignments(caller, seat.id))),
    }


def erase(services: Services, account: Account, grant: Grant) -> None:
    """Delete an account with its sandboxes, lessons and private datasets. Its seats stay.

    The record and the caller's own session go last, so that the caller can ask again.
    """
    store = services.store
    if account.teaches and (taught := classrooms.taught_by(store.config, account)):
        raise Conflict(
            f"This account runs the class “{taught[0].name}”. Delete that first.",
            code="owns_classes",
        )
    store.server.now()  # With the graph down, nothing is changed.
    accounts.set_role(store.config, account, "member")
    sessions.revoke_all(store, account.id, sparing=grant)
    _erase_belongings(services, account.id)
    password_links.revoke_all(store, account.email)
    with accounts_database(store.config):
        account.delete()
    sessions.revoke_all(store, account.id)


def finish_erasing(services: Services, account_id: str) -> None:
    """Delete what is left of an account whose record has gone."""
    _erase_belongings(services, account_id)
    sessions.revoke_all(services.store, account_id)


def _erase_belongings(services: Services, account_id: str) -> None:
    store, owner = services.store, grants.owner_of(account_id)
    classrooms.dismiss_assistant(store, account_id)
    seats.release(store, owner, "learner")
    lifecycle.delete_sandboxes(services, {row["id"] for row in registry.of_owner(store, owner)})
    job_queue.forget(store, owner=owner)
    lessons.erase(store, owner)
    library.disown(services, owner)
    single_sign_on.forget(store.config, account_id)
    blocks.lift(store, owner)
