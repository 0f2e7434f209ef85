"""Playing the clock. Real time only says when to log a tick: rules go by the logged minute."""

from forkyard.kit import Reader, Row, World
from scenarios.rescue.models.changes import Ticking
from scenarios.rescue.models.world import LAST_MINUTE, Clock
from scenarios.rescue.queries.clock import CLOCK, TICK

REAL_MINUTE_MS = 60_000
MAX_TICK_MINUTES = 30


def clock_of(world: Reader) -> Clock:
    now = world.read(CLOCK)[0]
    due = _next_due(now)
    due_in_ms = None if due is None else max(0, _ms_until(now, due))
    return Clock(**now, next_due=due, due_in_ms=due_in_ms)


def catch_up(world: World) -> Row | None:
    """Log the time that has played, before a write that depends on it. Return what fell due."""
    now = world.read(CLOCK)[0]
    if (due := _next_due(now)) is None:
        return None
    # With nobody there to tick, the day waits at the next thing due, and doesn't run out.
    if _ms_until(now, due) < -REAL_MINUTE_MS:
        return world.catch_up(TICK, Ticking(to=due, jump=True))
    reached = now["played_from"] + now["played_ms"] * now["speed"] // REAL_MINUTE_MS
    if reached <= now["minute"]:
        return None
    return world.catch_up(TICK, Ticking(to=min(reached, LAST_MINUTE), jump=False))


def _next_due(now: Row) -> int | None:
    minute: int = now["minute"]
    if not now["speed"] or minute >= LAST_MINUTE:
        return None
    latest = minute - minute % MAX_TICK_MINUTES + MAX_TICK_MINUTES
    return min([latest, *(due for due in now["due"] if due > minute)])


def _ms_until(now: Row, minute: int) -> int:
    from_start = -(-(minute - now["played_from"]) * REAL_MINUTE_MS // now["speed"])
    return int(from_start - now["played_ms"])
