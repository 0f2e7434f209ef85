"""Turns bytes into text, and says when the encoding is a guess.

A list of names is too short for statistical detection among the one-byte encodings, so those are
told apart by whether the words that they give could be written in some language.
"""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

from forkyard.kit.tables.sheet import SAVE_AGAIN, unreadable

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# The likeliest first, since it wins a tie.
_ONE_BYTE = {
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1254": "Windows-1254",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
}
_MANY_BYTE = {"cp932": "Shift JIS", "gb18030": "GB 18030", "cp949": "EUC-KR", "big5": "Big5"}
_LATIN_ALPHABETS = (
    "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüªº áâãàçéêíóôõúªº àèéìòù àçèéíïòóúü åäöé æøåé áðéíóúýþæö "
    "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíľňóôšťúýž áéíóöőúüű čćđšž ăâîşţ çğıöşüâ\u0307i"
)
_ALPHABETS = [
    *(re.compile(f"[a-z{letters}]+") for letters in _LATIN_ALPHABETS.split()),
    re.compile("[\u0430-\u045f\u0491]{2,}"),
    re.compile("[\u03ac-\u03ce]{2,}"),
]
_WORD = re.compile("[A-Za-z\x80-\U0010ffff]+")
_PUNCTUATION = re.compile("[\u2019\xa0\xb4]|^[\u2013\u2014\u201c\u20ac\xa3]$|^\u201c|[\u201d\xb0]$")
_BINARY = re.compile("[\x00-\x08]")
_SAMPLE_BYTES = 100_000


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the encoding's name if it had to be guessed."""
    try:
        text, guess = _decode(content)
    except UnicodeError as error:
        raise unreadable(f"The file's text is damaged or cut short. {SAVE_AGAIN}") from error
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    if len(_BINARY.findall(text)) * 100 > len(text) + 500:
        raise unreadable(f"The file is neither text nor a workbook. {SAVE_AGAIN}")
    return text, guess


def _decode(content: bytes) -> tuple[str, str]:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding), ""
    even, odd = content[::2].count(0), content[1::2].count(0)
    if abs(even - odd) * 20 > len(content) and abs(even - odd) > 1:
        return content.decode("utf-16-be" if even > odd else "utf-16-le"), ""
    with suppress(UnicodeError):
        return content.decode(), ""
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    foreign = [line for line in lines if not _is_utf8(line)]
    encoding = _guess(b"".join(foreign)[:_SAMPLE_BYTES])
    # Rows pasted together from two files may be in two encodings.
    text = "".join(
        line.decode("utf-8" if encoding in _ONE_BYTE and _is_utf8(line) else encoding)
        for line in lines
    )
    return text, (_ONE_BYTE | _MANY_BYTE)[encoding]


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _guess(sample: bytes) -> str:
    shares = {encoding: _share_of_words(sample, encoding) for encoding in _ONE_BYTE}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= 0.7:
        return best
    if match := from_bytes(sample, cp_isolation=list(_MANY_BYTE)).best():
        return match.encoding
    raise unreadable(f"The file isn't UTF-8, and its encoding can't be told. {SAVE_AGAIN}")


def _share_of_words(sample: bytes, encoding: str) -> float:
    """Of the words that aren't ASCII, the share that could be real in this encoding."""
    try:
        words = [word for word in _WORD.findall(sample.decode(encoding)) if not word.isascii()]
    except UnicodeError:
        return 0
    return sum(all(map(_is_word, _PUNCTUATION.split(word))) for word in words) / max(len(words), 1)


def _is_word(word: str) -> bool:
    if word.isascii():
        return True
    if not word.isupper() and any(c.isupper() and not c.isascii() for c in word[1:]):
        return False
    if len(word) > 2 and not any(c.isascii() for c in word) and min(word) < "\u0370":
        return False  # another script, read as accented Latin letters
    return any(alphabet.fullmatch(word.lower()) for alphabet in _ALPHABETS)
