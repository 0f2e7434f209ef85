"""Mends the end of FalkorDB's append-only file after a power cut, a kill or a full disk.

The last write may be cut short, and a file system may leave zeros where it was to go. It was never
acknowledged, so it can be dropped. Redis refuses to start on the zeros. From a transaction that is
cut short it keeps the MULTI, and at the next start drops every write that has come after that.
"""

import mmap
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

CHUNK_BYTES = 2**20
DAMAGED = "reading the append only file"
_HEADER = re.compile(rb"([*$])(\d+)\r\n")
_START_OF_HEADER = re.compile(rb"([*$]\d*\r?)?")


def manifest_in(folder: Path) -> Path:
    return folder / "appendonlydir/appendonly.aof.manifest"


def drop_unfinished_write(folder: Path, report: Callable[[str], None]) -> None:
    """Call this while the server is stopped. Damage anywhere but at the end is left as it is."""
    manifest = manifest_in(folder)
    with suppress(FileNotFoundError):
        # Only the newest part is appended to.
        for name in re.findall(r"^file (\S+) seq \d+ type i", manifest.read_text(), re.M)[-1:]:
            path = manifest.with_name(name)
            if not (size := path.stat().st_size):
                return
            with path.open("r+b") as file:
                with mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) as content:
                    kept = _end_of_whole_writes(content, _before_zeros(content))
                if kept in (None, size) or path.stat().st_size != size:
                    return
                file.truncate(kept)
                os.fsync(file.fileno())
            report(f"Dropped an unfinished write, never acknowledged, from the end of {path}")


def _before_zeros(content: mmap.mmap) -> int:
    for end in range(len(content), 0, -CHUNK_BYTES):
        start = max(end - CHUNK_BYTES, 0)
        if rest := content[start:end].rstrip(b"\0"):
            return start + len(rest)
    return 0


def _end_of_whole_writes(content: mmap.mmap, end: int) -> int | None:
    """Where the last whole write ends, or None if what follows is not the start of another."""
    whole = at = words_left = 0
    first_word, in_transaction = b"", False
    while header := _HEADER.match(content, at, end):
        kind, number, at = header[1], int(header[2]), header.end()
        if (kind == b"$") != bool(words_left):
            return None
        if kind == b"*":
            words_left, first_word = number, b""
            continue
        first_word = first_word or content[at : at + min(number, 6)].upper()
        at, words_left = at + number + 2, words_left - 1
        if at > end:
            return whole
        if not words_left:
            in_transaction = first_word == b"MULTI" or (in_transaction and first_word != b"EXEC")
            whole = whole if in_transaction else at
    return whole if _START_OF_HEADER.fullmatch(content, at, end) else None


def advice(folder: Path, redis_server: Path) -> str:
    return (
        "Its append-only file is damaged before its end. Restore a backup into a new home. Or "
        f"copy {folder} somewhere safe and run `{redis_server.with_name('redis-check-aof')} --fix "
        f"{manifest_in(folder)}`, which drops every write from the damage on."
    )
