"""The audit log. An entry is written before its act, so no act can go without one.

It names accounts and seats by id alone, so deleting one leaves nothing personal here.
"""

from datetime import timedelta
from typing import Any

from mongoengine import DateTimeField, DictField, Document, IntField, Q, StringField

from forkyard.settings.config import Config
from tenants import accounts
from tenants.connection import FORMAT_VERSION, accounts_database, now, stored_as
from tenants.records import AuditRecord

OPERATOR = "operator"
LONGEST_TARGET = 200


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


def begin(config: Config, actor: str, action: str, target: str) -> AuditEntry:
    expires_at = now() + timedelta(seconds=config.audit_seconds)
    entry = AuditEntry(
        actor=actor, action=action, target=target[:LONGEST_TARGET], expires_at=expires_at
    )
    with accounts_database(config):
        AuditEntry.ensure_indexes()
        entry.save()
    return entry


def finish(config: Config, entry: AuditEntry, status: int, details: dict[str, Any]) -> None:
    with accounts_database(config):
        entry.update(status=status, details=details)


def search(config: Config, text: str, skip: int, limit: int) -> list[AuditRecord]:
    """Newest first, by part of an action, a target or an actor's address."""
    wanted = Q()
    if text:
        actors = [text, *(account.id for account in accounts.search(config, text, 0, 200))]
        wanted = Q(action__icontains=text) | Q(target__contains=text) | Q(actor__in=actors)
    return _records(config, wanted, skip, limit)


def by_actor(config: Config, account_id: str) -> list[AuditRecord]:
    return _records(config, Q(actor=account_id), 0, None)


def _records(config: Config, wanted: Q, skip: int, limit: int | None) -> list[AuditRecord]:
    with accounts_database(config):
        found = AuditEntry.objects(wanted).order_by("-at", "-id").skip(skip)
        entries = list(found.limit(limit) if limit else found)
    emails = accounts.emails_of(config, {entry.actor for entry in entries})
    return [
        AuditRecord(
            id=str(entry.id),
            email=emails.get(entry.actor),
            **{
                name: entry[name]
                for name in ("at", "actor", "action", "target", "details", "status")
            },
        )
        for entry in entries
    ]
