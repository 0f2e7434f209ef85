"""Refusals: expected failures, each with a stable code and a message for a person."""

from typing import Any, ClassVar


class Refusal(Exception):
    """Becomes a problem document over HTTP, and one line on the command line."""

    status: ClassVar[int] = 400
    code: str = "refused"
    detail: str = ""
    retry_after: int | None = None

    def __init__(
        self, detail: str = "", *, code: str = "", retry_after: int | None = None, **extra: Any
    ) -> None:
        """What is left out comes from the class."""
        self.detail = detail or self.detail
        self.code = code or self.code
        self.retry_after = self.retry_after if retry_after is None else retry_after
        self.extra = extra
        super().__init__(self.detail)


class BadInput(Refusal):
    code = "bad_input"


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class SandboxMoved(Conflict):
    code = "sandbox_moved"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class OverQuota(Refusal):
    status = 429
    code = "over_quota"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"
    retry_after = 5


class SetupFailed(Refusal):
    """Something that the operator must put right before Forkyard can start."""

    status = 500
    code = "setup_failed"
