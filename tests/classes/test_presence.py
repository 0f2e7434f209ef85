from forkyard.classes import presence
from forkyard.classes.presence import Presence, here_since
from support.stack import wait_for


def test_open_pages_are_renewed_together_and_a_closed_one_stays_gone(toy, monkeypatch):
    monkeypatch.setattr(presence, "RENEW_SECONDS", 1)
    store, staying, leaving = toy.store, Presence("class", "a", 1), Presence("class", "b", 2)

    def lapses_at():
        return store.redis.zscore(presence._key(store, "class"), staying.member)

    staying.begin(store)
    leaving.begin(store)
    try:
        assert here_since(store, "class") == {"a": 1, "b": 2}
        leaving.end(store)
        first = lapses_at()
        wait_for(lambda: lapses_at() > first, "a renewal")
        assert here_since(store, "class") == {"a": 1}
    finally:
        staying.end(store)
