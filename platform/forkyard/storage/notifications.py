"""Tells sockets in any process to look for news. A notification only names groups."""

from forkyard.storage.store import Store


def notify(store: Store, *groups: str) -> None:
    """While Redis is down nothing is sent, and sockets poll."""
    if groups:
        store.one_way.send("PUBLISH", channel(store), " ".join(groups))


def channel(store: Store) -> str:
    return f"{store.config.namespace}:notifications"


def access_group(key: str) -> str:
    """The sockets of a grant's owner, or those from the address with this hash."""
    return f"access.{key}"


def run_group(run_id: str) -> str:
    return f"run.{run_id}"


def sandbox_group(sandbox_id: str) -> str:
    return f"sandbox.{sandbox_id}"


def board_group(class_id: str) -> str:
    return f"board.{class_id}"


def learners_group(class_id: str) -> str:
    return f"learners.{class_id}"


def seat_group(seat_id: str) -> str:
    return f"seat.{seat_id}"


def load_test_group(test_id: str) -> str:
    return f"load_test.{test_id}"
