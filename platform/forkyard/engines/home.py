"""The folders and secrets of one installation."""

import errno
import json
import os
import secrets
import tempfile
from pathlib import Path

from filelock import FileLock

from forkyard.engines import disk
from forkyard.errors import SetupFailed

SECRETS_FORMAT = 1
_SECRETS = ("secret_key", "graph", "mongo", "redis")


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.logs = self.folder("logs")
        self.run = self.folder("run")

    def folder(self, name: str) -> Path:
        """A folder in the home that only its owner can enter."""
        try:
            folder = self.path
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in Path(name).parts:
                folder /= part
                folder.mkdir(mode=0o700, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise SetupFailed(disk.advice(self.path)) from error
            raise SetupFailed(
                f"Can't keep data in {self.path}: {error.strerror}. "
                "Set FORKYARD_HOME to a folder that you can write to."
            ) from error
        return folder

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def secret(self, name: str) -> str:
        """The secret key or an engine's password, generated on first use."""
        file = self.path / "secrets.json"
        with FileLock(self.run / "secrets.lock"):
            if not file.exists():
                fresh = {key: secrets.token_hex(32) for key in _SECRETS}
                write_private(file, json.dumps({"format": SECRETS_FORMAT, **fresh}, indent=2))
        try:
            return str(json.loads(file.read_bytes())[name])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise SetupFailed(
                f"Can't read {file} ({error!r}). Restore it from a backup: it holds the secret "
                "key and MongoDB's password."
            ) from error

    def replace_secret(self, name: str, value: str) -> None:
        kept = {key: self.secret(key) for key in _SECRETS} | {name: value}
        text = json.dumps({"format": SECRETS_FORMAT, **kept}, indent=2)
        write_private(self.path / "secrets.json", text)


def write_private(file: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    with os.fdopen(handle, "w", encoding="utf-8") as output:
        output.write(text)
        output.flush()
        os.fsync(handle)
    Path(draft).replace(file)
