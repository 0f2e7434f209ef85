"""Idempotency keys: a repeated request gets its first result."""

import json
from dataclasses import dataclass
from typing import Any

from forkyard.errors import Conflict
from forkyard.storage.store import hashed, new_id


@dataclass(frozen=True)
class IdempotencyKey:
    """The hash of a client's key, and the hash of the request that it was sent with."""

    key: str
    request: str

    @classmethod
    def of(cls, key: str | None, *request: str, space: str = "caller") -> "IdempotencyKey":
        """With no key, a random one is used. Each `space` has its own keys, so that a client can't
        guess one that the platform uses.
        """
        return cls(hashed(space, key or new_id()), hashed(*request))

    def nth(self, position: int) -> "IdempotencyKey":
        """The key of one of several writes that serve the same request."""
        return IdempotencyKey(hashed(self.key, str(position)), self.request)

    def check_same(self, first_request: str) -> None:
        if first_request != self.request:
            raise Conflict(
                "This Idempotency-Key was already used for a different request.",
                code="idempotency_key_reused",
            )


def key_for_request(key: str | None, name: str, arguments: dict[str, Any]) -> IdempotencyKey:
    return IdempotencyKey.of(key, name, json.dumps(arguments, sort_keys=True))
