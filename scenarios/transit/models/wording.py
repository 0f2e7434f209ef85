"""Lists of names in summaries."""

from collections.abc import Sequence


def listing(items: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
