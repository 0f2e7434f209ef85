"""Keeps text in a CSV file from running as a spreadsheet formula."""

import re
import unicodedata

# Apostrophes count as padding, so that guarding can always be undone.
_FORMULA = re.compile(r"[\s'\ufeff\u200b]*?[=+\-@\t\r]")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(unicodedata.normalize("NFKC", text)) else text


def unguarded(text: str) -> str:
    """Undoes `guarded`, and the ="007" with which other programs protect leading zeros."""
    if match := _TEXT_FORMULA.fullmatch(text):
        return match[1]
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
