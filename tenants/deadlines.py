"""The deadlines of codes and links, which don't count the time that the site was down."""

from datetime import datetime

from forkyard.storage import downtime
from forkyard.storage.store import Store, milliseconds, moment


def extended(store: Store, issued_at: datetime, expires_at: datetime) -> datetime:
    if expires_at <= issued_at:
        return expires_at
    return moment(downtime.extended(store, milliseconds(issued_at), milliseconds(expires_at)))


def has_passed(store: Store, issued_at: datetime, expires_at: datetime) -> bool:
    span = milliseconds(issued_at), milliseconds(expires_at)
    return expires_at <= issued_at or downtime.has_passed(store, *span)
