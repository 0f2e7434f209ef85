"""Turns fractions of riders into whole ones, without losing the total."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice

from forkyard.kit import Notes
from scenarios.transit.importer.router import Trips

# A closure's cost grows with the flows that it displaces.
MAX_FLOWS = 60_000
MAX_MODELLED_FLOWS = 15_000

Pairs = Callable[[], Iterable[tuple[str, str, float]]]


def whole_riders(pairs: Pairs, least: float, notes: Notes, most: int = MAX_FLOWS) -> list[Trips]:
    """Round the pairs, dropping those under `least` and pooling the smallest if over `most`."""
    if dropped := sum(riders for _, _, riders in pairs() if riders < least):
        notes.skipped(f"{dropped:,.0f} riders in pairs of under {least:g} an hour.")
    for lot in (round(1.5**power) for power in count()):
        kept = (pair for pair in pairs() if pair[2] >= least)
        if len(trips := list(islice(_round_with_carry(kept, lot), most + 1))) <= most:
            break
    if lot > 1:
        notes.assumed(
            f"Pairs of under {lot} riders are pooled in lots of {lot}, to stay within "
            f"{most:,} flows. Each origin keeps its total, to within a lot."
        )
    return trips


def _round_with_carry(pairs: Iterable[tuple[str, str, float]], lot: int) -> Iterator[Trips]:
    """Round each pair, and carry the remainder to the next pair of its class, small or large."""
    owed = {True: 0.0, False: 0.0}
    for origin, end, riders in pairs:
        small = riders < lot
        step = lot if small else 1
        whole = int((owed[small] + riders) / step + 0.5) * step
        owed[small] += riders - whole
        if whole:
            yield origin, end, whole
