"""A file that appears whole or not at all, and that only its owner can read."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def draft_of(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that gets its name only once it is finished, so kill -9 leaves no draft."""
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        with _unnamed(path.parent) as draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            _publish(draft, path, folder)
        os.fsync(folder)
    finally:
        os.close(folder)


def _unnamed(folder: Path) -> IO[bytes]:
    try:
        # A TemporaryFile can never be linked to a name, but this can.
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "w+b")
    except OSError:
        return tempfile.TemporaryFile(dir=folder)


def _publish(draft: IO[bytes], path: Path, folder: int) -> None:
    # A link can't replace a file, so the finished one has this name for a moment.
    finished = path.with_name(f".{path.name}.new")
    finished.unlink(missing_ok=True)
    try:
        try:
            os.link(f"/proc/self/fd/{draft.fileno()}", finished.name, dst_dir_fd=folder)
        except OSError:
            # Some file systems, such as NFS, can't name a file that has none.
            finished.touch(0o600, exist_ok=False)
            with finished.open("wb") as copy:
                draft.seek(0)
                shutil.copyfileobj(draft, copy)
                copy.flush()
                os.fsync(copy.fileno())
        finished.replace(path)
    finally:
        finished.unlink(missing_ok=True)
