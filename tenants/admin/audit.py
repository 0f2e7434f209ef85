"""The audit log. An entry is written before its action, so no action can go without one.

It names accounts and seats by id alone, so deleting one leaves nothing personal here.
"""

import re
from datetime import datetime, timedelta
from typing import Any

from mongoengine import DateTimeField, DictField, Document, IntField, Q, StringField
from pydantic import Field

from forkyard.access import grants
from forkyard.kit.models import Data
from forkyard.settings.config import Config
from tenants.admin import directory
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, now, stored_as

OPERATOR = "operator"
MAX_TARGET_LENGTH = 200
_ID = re.compile(r"\b[0-9a-f]{24}\b")
_IDS_IN_DETAILS = "account", "class"
_WORDS_IN_DETAILS = "class_name", "dataset", "message", "reason"


class AuditEntry(Document):  # type: ignore[misc]
    format = IntField(default=FORMAT_VERSION)
    at = DateTimeField(default=now)
    expires_at = DateTimeField(required=True)
    actor = StringField(required=True)
    action = StringField(required=True)
    target = StringField(required=True)
    details = DictField()
    status = IntField()

    meta = stored_as("audit", "-at", "actor", {"fields": ["expires_at"], "expireAfterSeconds": 0})


class AuditRecord(Data):
    id: str
    at: datetime
    actor: str = Field(description="An account's id, or `operator` for the command line.")
    email: str | None = Field(description="The actor's, while the account exists.")
    action: str = Field(description="The operation's id in the API.")
    target: str
    names: list[str] = Field(
        description="Of the accounts, classes and seats in it that still exist."
    )
    details: dict[str, Any]
    status: int | None = Field(description="Its HTTP status. Null if it never answered.")


def begin(config: Config, actor: str, action: str, target: str) -> AuditEntry:
    expires_at = now() + timedelta(seconds=config.audit_seconds)
    entry = AuditEntry(
        actor=actor, action=action, target=target[:MAX_TARGET_LENGTH], expires_at=expires_at
    )
    with accounts_database(config):
        ensure_indexes(AuditEntry)
        entry.save()
    return entry


def finish(config: Config, entry: AuditEntry, status: int, details: dict[str, Any]) -> None:
    with accounts_database(config):
        entry.update(status=status, details=details)


def search(config: Config, text: str, skip: int, limit: int) -> list[AuditRecord]:
    """Entries, newest first, by part of an action, a target, or a person's or class's name."""
    wanted = Q()
    if text:
        ids = [text, *directory.ids_named(config, text)]
        wanted = Q(action__icontains="_".join(text.split())) | Q(target__contains=text)
        wanted |= Q(actor__in=ids) | Q(target__regex="|".join(map(re.escape, ids)))
        for name in _IDS_IN_DETAILS:
            wanted |= Q(**{f"details__{name}__in": ids})
        wanted |= Q(details__key__in=list(map(grants.owner_of, ids)))
        for name in _WORDS_IN_DETAILS:
            wanted |= Q(**{f"details__{name}__icontains": text})
    return _records(config, wanted, skip, limit)


def by_actor(config: Config, account_id: str) -> list[AuditRecord]:
    """An account's own entries, for its export. Other people's names are left out."""
    own = _records(config, Q(actor=account_id), 0, None)
    return [each.model_copy(update={"names": []}) for each in own]


def _records(config: Config, wanted: Q, skip: int, limit: int | None) -> list[AuditRecord]:
    with accounts_database(config):
        found = AuditEntry.objects(wanted).order_by("-at", "-id").skip(skip)
        entries = list(found.limit(limit) if limit else found)
    about = {entry.id: _ID.findall(f"{entry.target} {entry.details}") for entry in entries}
    ids = {entry.actor for entry in entries}.union(*about.values())
    names = directory.names_of(config, ids)
    stored = "at", "actor", "action", "target", "details", "status"
    return [
        AuditRecord(
            id=str(entry.id),
            email=names.get(entry.actor),
            names=[names[each] for each in dict.fromkeys(about[entry.id]) if each in names],
            **{name: entry[name] for name in stored},
        )
        for entry in entries
    ]
