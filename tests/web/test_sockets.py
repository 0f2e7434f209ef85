import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from support.api import heard, ok, refusal


def outline(messages):
    told = [each for each in messages if each["type"] not in ("ping", "run.waiting")]
    return [(each["type"], each.get("step", {}).get("number")) for each in told]


def started(number):
    return lambda message: outline([message]) == [("step.started", number)]


def test_the_socket_tells_each_start_and_end_and_agrees_with_the_stored_run(visitor, box):
    run_id = box.start()
    with visitor.socket(run_id) as socket:
        messages = heard(socket)
        with pytest.raises(ConnectionClosed) as closed:
            socket.recv()
    order, run = outline(messages), visitor.run(run_id)
    assert closed.value.rcvd.code == 1000
    assert (order[0], len(order)) == (("run.started", None), 10)
    for number in (1, 2, 3, 4):
        assert order.index(("step.started", number)) < order.index(("step.ended", number))
    steps = [each["step"] for each in messages if each["type"] == "step.ended"]
    assert messages[-1]["run"] | {"steps": sorted(steps, key=lambda step: step["number"])} == run


def test_a_socket_that_drops_resumes_from_a_step_number(visitor, box, gate):
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    with visitor.socket(run_id) as socket:
        heard(socket, until=started(3))
    gate.touch()
    visitor.ended(run_id)
    with visitor.socket(run_id, after=2) as socket:
        assert outline(heard(socket))[1:] == [
            ("step.started", 3),
            ("step.ended", 3),
            ("run.ended", None),
        ]


def test_a_socket_that_idles_for_a_minute_misses_nothing(visitor, box, gate):
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    with visitor.socket(run_id) as socket:
        heard(socket, until=started(3))
        # Pings come 20 s apart.
        assert [json.loads(socket.recv(timeout=60)) for _ in range(3)] == [{"type": "ping"}] * 3
        gate.touch()
        messages = heard(socket)
    assert outline(messages) == [("step.ended", 3), ("run.ended", None)]
    assert messages[-1]["run"]["state"] == "finished"


def test_signing_out_ends_the_stream(visitor, box, gate):
    with visitor.socket(box.start({"trials": [{"wait_for": str(gate)}]})) as socket:
        heard(socket, until=started(3))
        visitor.delete("/sessions/current")
        with pytest.raises(ConnectionClosed) as closed:
            heard(socket)
    assert closed.value.rcvd.code == 4401


def test_a_cookie_opens_a_socket_from_our_own_page_only(site, visitor, box, gate):
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    cookie = {"Cookie": f"forkyard={visitor.token}"}
    with visitor.socket(run_id, additional_headers=cookie, origin=site.url) as socket:
        socket.send("whatever a client says is ignored")
        gate.touch()
        assert heard(socket)[-1]["run"]["id"] == run_id
    with pytest.raises(InvalidStatus, match="403"):
        visitor.socket(run_id, additional_headers=cookie, origin="http://other.example").close()


@pytest.mark.parametrize(
    ("options", "status"),
    [({"after": "x"}, "400"), ({"after": -1}, "400"), ({"additional_headers": {}}, "401")],
)
def test_a_bad_handshake_gets_its_http_status(visitor, box, options, status):
    with pytest.raises(InvalidStatus, match=status):
        visitor.socket(box.run()["id"], **options).close()


def test_brief_evidence_leaves_out_the_cypher_which_each_step_still_has(visitor, box, outsider):
    whole = box.run()
    path = f"/runs/{whole['id']}"
    brief = ok(visitor.get(f"{path}?evidence=brief"))
    with visitor.listen(f"{path}?evidence=brief") as socket:
        assert [m["step"] for m in heard(socket) if m["type"] == "step.ended"] == brief["steps"]
    for step, short in zip(whole["steps"], brief["steps"], strict=True):
        assert ok(visitor.get(f"{path}/steps/{step['number']}")) == step
        assert all(query["cypher"] for query in step["answer"]["queries"])
        emptied = [each | {"cypher": "", "parameters": {}} for each in step["answer"]["queries"]]
        assert short["answer"] == step["answer"] | {"queries": emptied}
    refusal(visitor.get(f"{path}/steps/99"), 404)
    refusal(outsider.get(f"{path}/steps/1"), 404)
    refusal(visitor.get(f"{path}?evidence=some"), 400)
