"""Tasks for a class, graded on each learner's own graph."""

from collections.abc import Iterator

from forkyard.kit import Check, Learner, NoArguments, Reader, exercise

from .tools.depots import supply


def _lose_the_south(learner: Learner) -> None:
    learner.approve(learner.run("outage", {"depot": "South"})["result"]["decision_id"])


@exercise("Do without a depot", hint="One depot's shops fit elsewhere.", solution=_lose_the_south)
def do_without(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Close a depot, and still send every pallet."""
    now = supply(world, NoArguments()).data
    closed = any(not depot.open for depot in now.depots)
    yield Check(closed, 4, "Every depot is open.")
    if closed:
        yield Check(not now.short, 6, f"{now.short} pallets can't be sent.")
