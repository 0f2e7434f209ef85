"""Idempotency keys: a repeated request gets its first result."""

from dataclasses import dataclass

from forkyard.errors import Conflict
from forkyard.sandbox.store import hashed, new_id


@dataclass(frozen=True)
class Once:
    """A key and the request that it was sent with, both hashed."""

    key: str
    request: str

    @classmethod
    def of(cls, key: str | None, *request: str, space: str = "caller") -> "Once":
        """Keys in different spaces never meet, so a caller can't guess one of the platform's."""
        return cls(hashed(space, key or new_id()), hashed(*request))

    def nth(self, position: int) -> "Once":
        """The key of one of several writes that serve the same request."""
        return Once(hashed(self.key, str(position)), self.request)

    def check_same(self, first_request: str) -> None:
        if first_request != self.request:
            raise Conflict(
                "This Idempotency-Key was already used for a different request.",
                code="idempotency_key_reused",
            )
