"""Stored bundles, uploads and imported datasets, in Django's storage: a folder, or S3."""

import errno
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage

from forkyard.errors import SetupFailed, Unavailable
from forkyard.settings.config import Config

logger = logging.getLogger(__name__)

SUFFIX = ".forkyard"


class StorageDown(Unavailable):
    code = "storage_down"


class Files:
    def __init__(self, config: Config) -> None:
        self._config = config

    @property
    def folder(self) -> Path:
        """Where files are, unless they are in S3."""
        return self._config.home / "data/bundles" / self._config.namespace

    def save(self, name: str, content: bytes) -> str:
        """Store a file durably, since the caller may then delete a graph. Returns its name."""
        with _translated():
            saved = self._store(name + SUFFIX, content)
            if isinstance(self._storage, FileSystemStorage):
                path = Path(self._storage.path(saved))
                for each in (path, path.parent):
                    _sync(each)
        return saved

    def _store(self, name: str, content: bytes) -> str:
        name = self._storage.get_available_name(name)
        try:
            return self._storage.save(name, ContentFile(content))
        except OSError:
            # The part that was written would keep the disk full.
            self.delete(name)
            raise

    def read(self, name: str) -> bytes | None:
        with _translated(), suppress(FileNotFoundError), self._storage.open(name) as file:
            return bytes(file.read())
        return None

    def delete(self, name: str) -> None:
        """Delete a file. A failure is ignored, since the reaper tries again."""
        with suppress(StorageDown), _translated():
            self._storage.delete(name)

    def names(self) -> list[str]:
        with _translated(), suppress(FileNotFoundError):
            return [name for name in self._storage.listdir("")[1] if name.endswith(SUFFIX)]
        return []

    def check(self) -> None:
        try:
            self.delete(self.save("check", b""))
        except StorageDown as error:
            advice = ". Free some space there." if error.code == "disk_full" else ""
            raise SetupFailed(f"Bundles can't be stored: {error.__cause__}{advice}") from error

    @cached_property
    def _storage(self) -> Storage:
        # A storage reads its defaults from Django's settings, which workers don't otherwise load.
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forkyard.settings.django")
        config = self._config
        if not config.storage_url:
            return FileSystemStorage(
                self.folder,
                file_permissions_mode=0o600,
                directory_permissions_mode=0o700,
            )
        try:
            from storages.backends.s3 import S3Storage
        except ImportError:
            raise ImportError("FORKYARD_STORAGE_URL needs the package's s3 extra") from None
        url = urlsplit(config.storage_url)
        location = f"{url.path}/{config.namespace}".strip("/")
        storage: Storage = S3Storage(bucket_name=url.netloc, location=location)
        return storage


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each backend has errors of its own, with no common base.
        logger.warning("The bundle storage failed: %r", error)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            detail = (
                "The disk that holds bundles is full. The site's operator must free some space."
            )
            raise StorageDown(detail, code="disk_full", retry_after=30) from error
        raise StorageDown("The storage that holds bundles is not answering.") from error
