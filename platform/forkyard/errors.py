"""Refusals: expected failures, each with a stable code and a message for a person."""

from typing import Any, ClassVar


class Refusal(Exception):
    """Becomes a problem document over HTTP, and one line on the command line."""

    status: ClassVar[int] = 400
    code: str = "refused"

    def __init__(
        self, detail: str, *, code: str | None = None, retry_after: int | None = None, **extra: Any
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.retry_after = retry_after
        self.extra = extra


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

    def __init__(
        self, detail: str, *, code: str | None = None, retry_after: int = 5, **extra: Any
    ) -> None:
        super().__init__(detail, code=code, retry_after=retry_after, **extra)


class SetupFailed(Refusal):
    """Something that the operator must put right before Forkyard can start."""

    status = 500
    code = "setup_failed"
