"""Turns a disruption into a vector. A desk always uses the embedder that it was made with."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from scenarios.precedent.analysis import sentence_model
from scenarios.precedent.models.world import Heading
from scenarios.precedent.schema.dataset import DIMENSIONS, Disruption, EmbedderName

PIECE = 4
_COMMON = (
    "a after all an and are as at be been before being by delay for from has have in is it its no "
    "not of off on one or so that the their there they to was were which who will with"
)
_DELAYS = (45, "short"), (90, "moderate"), (150, "long")


def _hashed_words(text: str) -> list[float]:
    """Hash words and their pieces into the dimensions. It needs no download."""
    values = [0.0] * DIMENSIONS
    for word in sorted(set(re.findall(r"\w+", text.casefold())) - set(_COMMON.split())):
        # Pieces let "diverted" match "diversion". Together they weigh as much as the word.
        marked = f"<{word}>"
        pieces = [marked[n : n + PIECE] for n in range(max(1, len(marked) - PIECE + 1))]
        for feature, weight in ((word, 1.0), *((each, len(pieces) ** -0.5) for each in pieces)):
            hashed = crc32(feature.encode())
            values[hashed % DIMENSIONS] += weight if hashed >> 31 else -weight
    return values


class Embedder(NamedTuple):
    embed: Callable[[str], Sequence[float]]
    floor: int
    """The least similarity that counts, in thousandths. Set on the queries kept for tuning."""


EMBEDDERS: dict[EmbedderName, Embedder] = {
    "sentence": Embedder(sentence_model.embed, floor=300),
    "hashing": Embedder(_hashed_words, floor=200),
}


def summary(case: Disruption | Heading) -> str:
    """Describe a case without figures: to an embedder, 95 is no nearer to 100 than to 15."""
    length = next((word for longest, word in _DELAYS if case.delay <= longest), "very long")
    return f"{case.cause.capitalize()}, {length} delay. {case.report}".strip()


@lru_cache(maxsize=256)
def vector(embedder: EmbedderName, text: str) -> tuple[int, ...]:
    """Embed a text, and scale it to whole numbers. A text with no word may give all zeros."""
    values = EMBEDDERS[embedder].embed(text)
    scale = 127 / (max(map(abs, values)) or 1)
    return tuple(round(value * scale) for value in values)
