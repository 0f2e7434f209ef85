"""Pieces of the one-line summaries."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
