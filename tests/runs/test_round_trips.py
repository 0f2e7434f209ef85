"""What a tool call costs, and that nothing is kept to get there."""

import threading

import pytest
from django.test import RequestFactory
from redis.connection import AbstractConnection

from forkyard.access import grants
from forkyard.errors import Unauthenticated
from forkyard.kit.models import dump
from forkyard.runs.tool_calls import call_tool
from forkyard.web.common.callers import caller_of

POUR = {"tank": "north", "litres": 5}


def request(box, tool, arguments=None):
    """What the view does."""
    token = grants.token_for(box.caller.store, box.caller.grant)
    sent = RequestFactory().post("/", headers={"Authorization": f"Bearer {token}"})
    caller = caller_of(box.caller.services, sent, box.id)
    return dump(call_tool(caller, box.id, tool, arguments or {}))


@pytest.fixture
def waits(monkeypatch):
    """An entry for each time that this thread sends something and then waits for the reply."""
    send, read = AbstractConnection.send_packed_command, AbstractConnection.read_response
    thread, waited, last_sent = threading.current_thread(), [], []

    def sending(connection, *args, **kwargs):
        if threading.current_thread() is thread:
            last_sent[:] = [connection]
        return send(connection, *args, **kwargs)

    def reading(connection, *args, **kwargs):
        if threading.current_thread() is thread and last_sent == [connection]:
            waited.append(last_sent.pop().port)
        return read(connection, *args, **kwargs)

    monkeypatch.setattr(AbstractConnection, "send_packed_command", sending)
    monkeypatch.setattr(AbstractConnection, "read_response", reading)
    return waited


def test_a_read_of_one_statement_is_three_round_trips(toy, waits):
    box, counts = toy.open(), []
    # The first opens connections, and now and then one records that the sandbox is in use.
    for _ in range(5):
        waits.clear()
        assert request(box, "levels")["data"]["total"] == 60
        counts.append(len(waits))
    assert min(counts) == 3


def test_a_reset_and_a_revocation_hold_from_the_next_call(toy):
    box = toy.open()
    request(box, "pour", POUR)
    assert request(box, "levels")["data"]["total"] == 65
    box.reset()
    assert request(box, "levels")["data"]["total"] == 60
    grants.revoke(toy.store, box.caller.grant)
    with pytest.raises(Unauthenticated):
        request(box, "levels")
