"""Mail: over SMTP if that is set, and otherwise into a log that `serve` prints."""

import logging
import os
import smtplib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from forkyard.errors import Unavailable
from forkyard.settings.config import Config

logger = logging.getLogger(__name__)

SMTP_SECONDS = 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

_senders = ThreadPoolExecutor(2, thread_name_prefix="mail")


def log_of(config: Config) -> Path:
    return config.home / "logs" / "mail.log"


def send(config: Config, to: str, subject: str, body: str) -> None:
    """Send in the background, so that neither a delay nor a failure tells the caller anything."""
    _senders.submit(_deliver, config, to, subject, body)


@contextmanager
def sender(config: Config) -> Iterator[Callable[[str, str, str], bool]]:
    """A function that sends at once, and gives False if the server refuses the address."""

    def send_now(to: str, subject: str, body: str) -> bool:
        if backend is None:
            _append(log_of(config), f"Mail to {to}: {subject}\n{body}\n")
            return True
        try:
            backend.send_messages([EmailMessage(subject, body, config.mail_from, [to])])
        except (smtplib.SMTPRecipientsRefused, ValueError):
            return False
        return True

    try:
        with ExitStack() as stack:
            backend = stack.enter_context(_backend(config.smtp_url)) if config.smtp_url else None
            yield send_now
    except (OSError, ValueError) as error:
        logger.error("Mail could not be sent: %r", error)
        detail = "The mail server is not taking mail. This site's log says why."
        raise Unavailable(detail, code="mail_down") from error


def _deliver(config: Config, to: str, subject: str, body: str) -> None:
    with suppress(Unavailable), sender(config) as send_now:
        if not send_now(to, subject, body):
            logger.error("Mail could not be sent: the server refused its address")


def _backend(url: str) -> EmailBackend:
    parts = urlsplit(url)
    wrapped = parts.scheme == "smtps"
    return EmailBackend(
        host=parts.hostname,
        port=parts.port or (465 if wrapped else 587),
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        use_ssl=wrapped,
        use_tls=not wrapped and parts.hostname not in _LOOPBACK,
        timeout=SMTP_SECONDS,
    )


def _append(file: Path, text: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb") as log:
        log.write(text.encode())
