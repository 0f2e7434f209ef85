"""Runs the statements that propagate delay on a fork."""

from collections.abc import Mapping

from forkyard.kit import Fork, Reader, Statement
from scenarios.airline.models.world import Figures, Late, Weights
from scenarios.airline.queries import cascade, reads


def to_fixpoint(fork: Fork, changed: int, step: Statement) -> None:
    wave = 1
    while changed:
        changed = fork.change(step, wave=wave)[0]["changed"]
        wave += 1


def propagate(fork: Fork, before: Mapping[str, Late]) -> list[Late]:
    """Reset to the schedule, spread the delay, and return the flights that differ from `before`."""
    fork.change(cascade.RESET)
    to_fixpoint(fork, fork.change(cascade.HOLD)[0]["changed"], cascade.RELAX)
    after = {row["flight"]: Late(**row) for row in fork.read(cascade.CAUSES)}
    recovered = [Late(flight=flight, delay=0) for flight in before if flight not in after]
    return [*recovered, *(late for late in after.values() if before.get(late.flight) != late)]


def measure(world: Reader, weights: Weights, actions_cost: int = 0) -> Figures:
    (row,) = world.read(reads.FIGURES)
    cost = (
        weights.delay_minute * row["delay_minutes"]
        + weights.cancellation * row["cancellations"]
        + weights.missed_connection * row["missed_connections"]
    )
    return Figures(**row, cost=cost + actions_cost)
