from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.errors import OverQuota, Refusal, Unavailable
from forkyard.sandboxes import pool
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes, open_sandbox
from forkyard.settings.config import Config
from forkyard.upkeep import rounds


def at_once(work, times):
    def attempt(turn):
        try:
            return work(turn)
        except Refusal as refusal:
            return refusal

    with ThreadPoolExecutor(times) as threads:
        return list(threads.map(attempt, range(times)))


def spares(toy):
    return pool.spares(toy.store, toy.services.templates()[0])


def test_a_visitor_gets_a_copy_that_was_waiting_in_the_pool(toy):
    rounds.refill(toy.services)
    waiting = toy.graphs("copy")
    assert toy.open().enter().graph in waiting
    assert (len(waiting), spares(toy), len(toy.graphs("copy"))) == (2, 1, 2)


def test_many_visitors_at_once_never_share_a_graph(toy):
    rounds.refill(toy.services)
    boxes = at_once(lambda _: toy.open(), 20)
    assert len({box.enter().graph.name for box in boxes}) == 20


@pytest.mark.parametrize("options", [{"reuse": True}, {"key": "the same"}])
def test_opens_at_once_that_mean_one_sandbox_make_one(toy, options):
    caller = toy.caller()
    opened = at_once(lambda _: open_sandbox(caller, "toy", **options), 8)
    assert len({sandbox.id for sandbox, _ in opened}) == 1
    assert sum(new for _, new in opened) == 1
    assert len(toy.graphs("copy")) == 1 + spares(toy)


def test_the_visitors_quota_holds_under_a_race(toy):
    caller = toy.configured(sandboxes_per_visitor=3).caller()
    refusals = [
        each
        for each in at_once(lambda _: open_sandbox(caller, "toy"), 10)
        if type(each) is OverQuota
    ]
    assert [refusal.code for refusal in refusals] == ["visitor_quota"] * 7
    delete_sandbox(caller, list_sandboxes(caller, 0, 1)[0].id)
    assert open_sandbox(caller, "toy")[1]


def test_the_address_quota_spans_visitors_and_spares_other_addresses(toy):
    limited = toy.configured(sandboxes_per_address=2)
    open_sandbox(limited.caller("hall"), "toy")
    open_sandbox(limited.caller("hall"), "toy")
    with pytest.raises(OverQuota, match="network holds its limit of 2"):
        open_sandbox(limited.caller("hall"), "toy")
    assert open_sandbox(limited.caller("elsewhere"), "toy")[1]


def test_a_full_house_refuses_without_using_up_the_pool(toy):
    limited = toy.configured(max_sandboxes=1)
    limited.open()
    rounds.refill(toy.services)
    with pytest.raises(Unavailable, match="in use") as refused:
        limited.open()
    assert (refused.value.code, refused.value.retry_after, spares(toy)) == ("full_house", 30, 2)


def test_the_defaults_seat_a_hall_of_300_with_room_to_spare():
    config = Config()
    limits = (config.sandboxes_per_address, config.max_sandboxes, config.visitors_per_minute)
    assert min(*limits, config.passwords_per_minute) >= 2 * 300
