"""What is true in a world, in words. A diff compares two such lists."""

from collections.abc import Iterator

from forkyard.kit import Fact, Reader

from .queries.depots import DEPOTS


def facts(world: Reader) -> Iterator[Fact]:
    for row in world.read(DEPOTS):
        yield Fact(row["id"], f"{'open' if row['open'] else 'closed'}, {row['ordered']} pallets")
