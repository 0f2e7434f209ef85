"""An idle socket looks only every ten minutes, so each of these fails without its notification."""

import json
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed

from forkyard.access import grants
from support.api import heard, ok
from support.people import store_of


@contextmanager
def seat_socket(box):
    with box.visitor.listen(f"/seats/{box.seat['id']}") as socket:
        heard(socket, until=lambda message: message["type"] == "seat")
        # A socket looks once more as it joins its groups. Nothing must be left for that to find.
        with pytest.raises(TimeoutError):
            socket.recv(timeout=0.5)
        yield socket


def close_code(socket):
    """Pings come 20 s apart, so this gives up within a minute."""
    try:
        return [json.loads(socket.recv(timeout=60)) for _ in range(3)]
    except ConnectionClosed as closed:
        return closed.rcvd.code


@pytest.mark.parametrize(
    ("method", "route"), [("POST", "/seats/{}/code"), ("DELETE", "/seats/{}"), ("DELETE", "")]
)
def test_staff_who_take_a_seat_away_close_its_socket(lesson, method, route):
    box = lesson.join()
    with seat_socket(box) as socket:
        ok(lesson.instructor.request(method, lesson.path + route.format(box.seat["id"])))
        assert close_code(socket) == 4404


def test_signing_out_closes_a_seats_socket(lesson):
    box = lesson.join()
    with seat_socket(box) as socket:
        ok(box.visitor.delete("/sessions/current"))
        assert close_code(socket) == 4401


def test_taking_another_seat_closes_the_first_ones_socket(lesson):
    ok(lesson.upload(b"Name\nAda Lovelace\nSamuel Lee\n"))
    box = lesson.enter(lesson.entry("Ada Lovelace")["code"])
    with seat_socket(box) as socket:
        lesson.enter(lesson.entry("Samuel Lee")["code"], box.visitor, other_seat="leave")
        assert close_code(socket) == 4404


def test_a_block_closes_a_seats_socket(site, lesson, admin):
    box = lesson.join()
    owner = grants.authenticate(store_of(site.config), box.visitor.token).owner
    with seat_socket(box) as socket:
        ok(admin.post("/admin/blocks", {"target": owner}))
        assert close_code(socket) == 4403


def test_a_sandboxs_socket_tells_of_a_write_a_reset_and_its_end(visitor, box):
    with visitor.listen(box.path) as socket:
        assert json.loads(socket.recv(timeout=60))["activity"]["revision"] == 0
        for change in (lambda: box.tool("drain", {"tank": "north"}), box.reset):
            change()
            revision = box.get()["revision"]
            heard(socket, lambda m, now=revision: m.get("activity", {}).get("revision") == now)
        ok(visitor.delete(box.path))
        assert close_code(socket) == 4404
