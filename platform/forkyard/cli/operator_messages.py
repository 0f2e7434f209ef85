"""What `serve` tells its operator: the first admin's link, and mail that has nowhere else to go."""

from contextlib import suppress

from forkyard.errors import Unavailable
from forkyard.settings.config import Config
from forkyard.terminal import report
from tenants import mail
from tenants.admin import first_admin


def first_admin_link(config: Config, url: str) -> str | None:
    if not (code := _setup_code(config)):
        return None
    link = f"{config.public_url.rstrip('/') or url}/setup#{code}"
    report(f"This site has no admin yet. To become it, open this link once: {link}", "bold")
    return link


def _setup_code(config: Config) -> str | None:
    # A new MongoDB makes its first collection here, which on a busy machine outlasts one try.
    for _ in range(3):
        with suppress(Unavailable):
            return first_admin.new_setup_code(config)
    report("MongoDB isn't answering. If this site has no admin yet, run `createadmin` once it is.")
    return None


class MailConsole:
    """Prints the mail log as it grows. The log starts empty, as it holds addresses and links."""

    def __init__(self, config: Config) -> None:
        self._log = mail.log_of(config)
        self._log.unlink(missing_ok=True)
        self._printed = 0

    def print_new(self) -> None:
        with suppress(OSError), self._log.open("rb") as log:
            log.seek(self._printed)
            if new := log.read():
                self._printed += len(new)
                report(new.decode(errors="replace"), "bold")
