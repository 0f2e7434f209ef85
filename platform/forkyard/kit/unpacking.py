"""Unpacks zip, gzip, bzip2 and xz files, within limits."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

from forkyard.errors import BadInput

MAX_MEMBERS = 10_000
# Tables and maps pack 10 to 30 times. A small file may pack as well as it likes.
MAX_RATIO = 200
RATIO_FROM_BYTES = 8 * 2**20
ZIP = b"PK\x03\x04"

_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **dict.fromkeys((b"BZh%d" % level for level in range(1, 10)), bz2.open),
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = EOFError, NotImplementedError, zlib.error, lzma.LZMAError, zipfile.BadZipFile


class BadArchive(BadInput):
    code = "bad_archive"


class Archive:
    """A zip whose declared sizes are within limits. zipfile unpacks no more than is declared."""

    def __init__(self, file: IO[bytes], name: str, max_bytes: int) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except (*_DAMAGE, ValueError, OSError) as error:
            raise _damaged(name, error) from None
        listed = self._zip.infolist()
        if len(listed) > MAX_MEMBERS:
            raise BadArchive(f"{name} holds over {MAX_MEMBERS:,} files.", code="too_large")
        if sum(member.file_size for member in listed) > max_bytes:
            raise _too_large(f"{name} unpacks to", max_bytes)
        for member in listed:
            _check_ratio(_shown(member), member.file_size, member.compress_size)
            if member.flag_bits & 1:
                raise BadArchive(f"{name} has a password. Save a copy without it.")
            # zipfile unpacks the other methods without a bound on memory.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadArchive(f"{name} is packed by an unusual method. Zip it with Deflate.")
        paths = {PurePosixPath(m.filename.replace("\\", "/").lower()): m for m in listed}
        self.members = {
            path: member
            for path, member in paths.items()
            if not (member.is_dir() or path.name.startswith("._") or "__macosx" in path.parts)
        }
        """The files, by their paths in lower case, without those that macOS adds."""

    @contextmanager
    def open(self, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        try:
            with self._zip.open(member) as file:
                yield file
        except _DAMAGE as error:
            raise _damaged(_shown(member), error) from None


@contextmanager
def unpacked(
    path: Path, name: str, max_bytes: int, choose: Callable[[Archive], zipfile.ZipInfo | None]
) -> Iterator[Path]:
    """Yield the file itself, or a temporary one with what it packs.

    `choose` picks a zip's member, or returns None to keep the zip whole, as for a workbook.
    """
    if (size := path.stat().st_size) > max_bytes:
        raise _too_large(f"{name} is", max_bytes)
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        start, packed = file.read(8), None
        file.seek(0)
        if start.startswith(ZIP):
            archive = Archive(file, name, max_bytes)
            if member := choose(archive):
                packed = stack.enter_context(archive.open(member))
        for signature, open_stream in _STREAMS.items():
            if start.startswith(signature):
                packed = stack.enter_context(open_stream(file))
        if packed:
            path = Path(stack.enter_context(TemporaryDirectory(prefix="forkyard-")), "unpacked")
            with path.open("wb") as target:
                while chunk := _read(packed, name):
                    if (written := target.tell() + len(chunk)) > max_bytes:
                        raise _too_large(f"{name} unpacks to", max_bytes)
                    _check_ratio(name, written, size)
                    target.write(chunk)
        yield path


def _read(packed: IO[bytes], name: str) -> bytes:
    try:
        return packed.read(2**20)
    except (*_DAMAGE, OSError) as error:
        raise _damaged(name, error) from None


def _check_ratio(name: str, unpacked_bytes: int, packed_bytes: int) -> None:
    if unpacked_bytes > max(RATIO_FROM_BYTES, MAX_RATIO * packed_bytes):
        detail = f"{name} unpacks to over {MAX_RATIO} times its size, as a zip bomb does."
        raise BadArchive(detail, code="too_large")


def _too_large(subject: str, max_bytes: int) -> BadArchive:
    detail = f"{subject} over {max_bytes >> 20:,} MB. Cut it down to the part that you need."
    return BadArchive(detail, code="too_large")


def _damaged(name: str, error: Exception) -> BadArchive:
    return BadArchive(f"{name} can't be unpacked: {error}. Download or save it again.")


def _shown(member: zipfile.ZipInfo) -> str:
    return "".join(filter(str.isprintable, member.filename[:100]))
