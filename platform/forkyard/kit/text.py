"""Turns the bytes of someone's file into text."""

import chardet

from forkyard.errors import BadInput

# What spreadsheets and editors save. Among all its encodings, chardet misreads more short lists.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac_roman", "cp850"),
    *("cp932", "gb18030", "cp949", "big5"),
)


def encoding_of(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise BadInput("The file is not text.", code="not_text")
    # A file that starts in ASCII may go on in UTF-8.
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def decode_text(content: bytes) -> str:
    return content.decode(encoding_of(content), errors="replace")
