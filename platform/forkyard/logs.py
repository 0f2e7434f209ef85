"""Logs as one JSON object a line, each with the id of the request that caused it."""

import json
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

_request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_WELL_FORMED = re.compile(r"[\w.:=-]{8,128}", re.ASCII)


def request_id() -> str | None:
    return _request_id.get()


def accepted_id(offered: str) -> str:
    """The request id that a proxy or a caller sent, if it is well formed, or else a new one."""
    return offered if _WELL_FORMED.fullmatch(offered) else secrets.token_hex(8)


@contextmanager
def on_behalf_of(request: str | None) -> Iterator[None]:
    token = _request_id.set(request)
    try:
        yield
    finally:
        _request_id.reset(token)


def fields(**values: Any) -> dict[str, Any]:
    """Wrap values for a logging call's `extra`."""
    return {"fields": values}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": request_id(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def without_path(record: logging.LogRecord) -> bool:
    """Django names the path of each failed request, and a path may hold a token."""
    record.msg, record.args = "A request failed", ()
    return bool(record.exc_info)


def configuration(level: str) -> dict[str, Any]:
    """The `dictConfig`. Libraries log only warnings: their other lines name addresses and paths."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "django": {"handlers": [], "level": "ERROR"},
            "django.request": {"filters": [without_path]},
            "uvicorn": {"handlers": [], "level": "WARNING", "propagate": True},
            **{name: {"level": level.upper()} for name in ("forkyard", "tenants", "workers")},
        },
    }
