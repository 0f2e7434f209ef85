"""Noticing a full disk, and saying what to do about it."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

FULL_BYTES = 4 * 2**20
NO_SPACE = "No space left on device"


def is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < FULL_BYTES
    return False


def advice(folder: Path) -> str:
    return (
        f"The disk that holds {folder} is full. Free some space there, but delete nothing under "
        "data/: logs can go. Nothing that was acknowledged is lost."
    )


@dataclass
class DiskWatch:
    """Reports once each time a disk fills. The logs can't, since they may be on that disk."""

    folders: Iterable[Path]
    report: Callable[[str], None]
    _was_full: bool = False

    def __call__(self) -> None:
        full = next(filter(is_full, self.folders), None)
        if full and not self._was_full:
            self.report(advice(full))
        self._was_full = full is not None
