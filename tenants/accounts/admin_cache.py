"""Remembers who is an admin, for the one page that must work while MongoDB is down."""

from contextlib import suppress

import redis

from forkyard.storage.store import Store
from tenants.accounts.accounts import Account


def update(store: Store, account: Account) -> None:
    """Call it whenever an account's role has been read or changed."""
    with suppress(redis.RedisError):
        if account.role == "admin":
            store.redis.set(_key(store, account.id), 1, ex=store.config.grant_idle_seconds)
        else:
            store.redis.delete(_key(store, account.id))


def was_admin(store: Store, account_id: str | None) -> bool:
    with suppress(redis.RedisError):
        return bool(account_id and store.redis.exists(_key(store, account_id)))
    return False


def _key(store: Store, account_id: str) -> str:
    return f"{store.config.namespace}:admin:{account_id}"
