"""Time while the site is down counts toward no expiry."""

import pytest

from forkyard.access import grants
from forkyard.errors import NotFound, Unauthenticated
from forkyard.graph.statement import Statement
from forkyard.sandboxes.operations import list_sandboxes
from forkyard.sandboxes.sandbox import REPLACED_LOGS
from forkyard.storage import downtime
from forkyard.upkeep import rounds, startup

HOUR = 3_600_000
DAY = 24 * HOUR
_EARLIER = Statement(
    "test.earlier",
    """
    MATCH (n) SET n.used_at = n.used_at - $ms, n.created_at = n.created_at - $ms,
      n.expires_at = n.expires_at - $ms, n.ends_at = n.ends_at - $ms, n.until = n.until - $ms,
      n.alive_at = n.alive_at - $ms, n.start = n.start - $ms, n.end = n.end - $ms,
      n.moved_for = n.moved_for - $ms
    """,
)
_KEPT = Statement("test.kept", "MATCH (s:Sandbox) WHERE s.kept IS NOT NULL RETURN s.kept AS kept")
_SET_KEPT = Statement("test.set_kept", "MATCH (s:Sandbox {kept: $old}) SET s.kept = $new")


def stay_down(toy, ms):
    """Every stored time moves into the past, as it would seem to after so long."""
    registry = toy.store.registry
    for graph in (registry, toy.store.journal):
        graph.write(_EARLIER, ms=ms)
    for row in registry.read(_KEPT).rows:
        kept = tuple(
            each.model_copy(update={"until": each.until - ms, "kept_at": each.kept_at - ms})
            for each in REPLACED_LOGS.validate_json(row["kept"])
        )
        registry.write(_SET_KEPT, old=row["kept"], new=REPLACED_LOGS.dump_json(kept).decode())


def stay_up(toy, ms):
    stay_down(toy, ms)
    downtime.note_alive(toy.store, toy.store.server.now())


def undoable(toy):
    box = toy.open()
    box.tool("drain", {"tank": "north"})
    box.reset()
    return box, grants.token_for(toy.store, box.caller.grant)


@pytest.mark.parametrize(
    "back", ["the site starts", "the reaper comes first", "a request comes first"]
)
def test_sandboxes_tokens_and_undo_outlast_a_long_outage(toy, back):
    box, token = undoable(toy)
    stay_down(toy, 400 * DAY)
    {
        "the site starts": lambda: startup.prepare(toy.services),
        "the reaper comes first": lambda: rounds.reap(toy.services),
        "a request comes first": lambda: None,
    }[back]()
    assert grants.authenticate(toy.store, token).id == box.caller.grant.id
    assert box.get()["undo"]
    rounds.reap(toy.services)
    assert box.undo()["events"] == 1


def test_time_while_the_site_is_up_still_counts_on_both_sides_of_an_outage(toy):
    box, token = undoable(toy)
    stay_up(toy, 13 * HOUR)
    stay_down(toy, 90 * DAY)
    rounds.reap(toy.services)
    (listed,) = list_sandboxes(box.caller, 0, 1)
    left = listed.expires_at.timestamp() * 1000 - toy.store.server.now()
    assert (round(left / HOUR), listed.undo) == (11, None)
    stay_up(toy, 12 * HOUR)
    with pytest.raises(NotFound):
        box.get()
    stay_up(toy, 30 * DAY)
    with pytest.raises(Unauthenticated):
        grants.authenticate(toy.store, token)


def test_a_process_that_dies_while_it_moves_deadlines_moves_each_once(toy, monkeypatch):
    box, _ = undoable(toy)
    stay_down(toy, DAY)
    with monkeypatch.context() as killed:
        killed.setattr(downtime, "_DONE", Statement("test.die", "RETURN 1 / 0"))
        with pytest.raises(Exception, match="zero"):
            downtime.catch_up(toy.store)
    rounds.reap(toy.services)
    (listed,) = list_sandboxes(box.caller, 0, 1)
    now = toy.store.server.now()
    ends = listed.undo.kept_until, listed.expires_at
    assert [round((each.timestamp() * 1000 - now) / HOUR) for each in ends] == [1, 24]


def test_a_deadline_kept_elsewhere_gains_only_the_outages_within_its_life(toy):
    store = toy.store
    for _ in range(2):
        stay_down(toy, 10 * HOUR)
        downtime.catch_up(store)
        stay_up(toy, 2 * HOUR)
    now = store.server.now()

    def gained(issued_hours_ago, hours):
        issued = now - issued_hours_ago * HOUR
        deadline = issued + hours * HOUR
        return round((downtime.extended(store, issued, deadline) - deadline) / HOUR)

    assert [gained(26, 1), gained(25, 2), gained(25, 4), gained(13, 2), gained(1, 2)] == [
        *(0, 10, 20, 10, 0)
    ]
    ago = [
        round((now - downtime.uptime_start(store, now, hours * HOUR)) / HOUR) for hours in (1, 3, 5)
    ]
    assert ago == [1, 13, 25]
