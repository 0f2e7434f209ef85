"""Bundles, links and recordings over HTTP."""

import pytest

from support.api import Box, Visitor, ok, refusal

POUR = {"tank": "south", "litres": 100}


@pytest.fixture
def run(box):
    return box.run()


def view(visitor, share):
    return visitor.anonymous("GET", f"/shares/{share['token']}")


@pytest.mark.parametrize("kind", ["application/octet-stream", "application/x-www-form-urlencoded"])
def test_a_downloaded_bundle_is_imported_by_sending_it_as_it_is(visitor, outsider, box, run, kind):
    exported = visitor.get(f"{box.path}/export")
    assert exported.headers["Content-Disposition"].endswith('.forkyard"')
    imported = outsider.post(
        "/sandboxes/import", content=exported.content, headers={"Content-Type": kind}
    )
    assert (imported.status_code, imported.json()["digest"]) == (201, box.get()["digest"])


def test_a_bundle_has_a_size_limit_of_its_own(visitor):
    assert (
        refusal(visitor.post("/sandboxes/import", content=b"x" * 10**6), 400)["code"]
        == "not_a_bundle"
    )
    too_large = visitor.post("/sandboxes/import", content=b"x" * 17 * 2**20)
    assert "16,777,216 bytes" in refusal(too_large, 413)["detail"]


def test_a_link_shows_the_run_as_it_was_shared_and_nothing_later(visitor, box, run):
    box.approve(run["result"]["decision_id"])
    box.tool("pour", POUR)
    share = ok(visitor.post(f"/runs/{run['id']}/shares"))
    box.reset()
    response = view(visitor, share)
    shown = ok(response)
    assert (shown["run"]["steps"], shown["run"]["before_reset"]) == (run["steps"], False)
    assert shown["picture"]["data"]["litres"] == {"east": 30, "north": 8, "south": 20}
    assert sorted(each["state"] for each in shown["decisions"]) == ["approved", "stale"]
    assert box.id not in response.text


def test_a_link_opens_a_copy_of_ones_own(visitor, outsider, box, run):
    share = ok(visitor.post(f"/runs/{run['id']}/shares"))
    copy = Box(outsider, ok(outsider.post(f"/shares/{share['token']}/copy"))["id"])
    assert (copy.get()["digest"], copy.get()["imported"]) == (box.get()["digest"], True)
    assert [each["result"] for each in copy.listed("runs")] == [run["result"]]
    copy.tool("pour", POUR)
    assert (
        box.tool("levels")["data"]["total"] == ok(view(visitor, share))["picture"]["data"]["total"]
    )


def test_a_links_token_is_no_key_to_the_sandbox(site, visitor, box, run):
    holder = Visitor(site.url, ok(visitor.post(f"/runs/{run['id']}/shares"))["token"])
    for path in (box.path, f"{box.path}/export", f"{box.path}/events", f"/runs/{run['id']}"):
        refusal(holder.get(path), 403)
    refusal(holder.post("/sandboxes", {"scenario": "toy"}), 403)
    refusal(holder.delete("/sessions/current"), 403)
    refusal(view(visitor, {"token": visitor.token}), 404)


def test_a_link_ends_when_revoked_or_its_sandbox_goes_but_not_on_signing_in(
    visitor, box, run, email
):
    first, second = (ok(visitor.post(f"/runs/{run['id']}/shares")) for _ in range(2))
    visitor.sign_up(email)
    assert {each["id"] for each in box.listed("shares")} == {first["id"], second["id"]}
    ok(visitor.delete(f"{box.path}/shares/{first['id']}"))
    assert refusal(view(visitor, first), 404)["code"] == "bad_link"
    refusal(visitor.post(f"/shares/{first['token']}/copy"), 404)
    ok(view(visitor, second))
    ok(visitor.delete(box.path))
    refusal(view(visitor, second), 404)


def test_a_repeated_key_makes_one_link(visitor, box, run):
    first, again = (ok(visitor.post(f"/runs/{run['id']}/shares", key="once")) for _ in range(2))
    assert [first] == [again] == box.listed("shares")


def test_a_run_in_flight_cannot_be_shared(visitor, box, gate):
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    assert refusal(visitor.post(f"/runs/{run_id}/shares"), 409)["code"] == "run_active"


def test_a_recording_is_a_labelled_file_with_all_that_a_room_needs(visitor, box, run):
    response = visitor.get(f"/runs/{run['id']}/recording")
    recording = ok(response)
    assert "attachment" in response.headers["Content-Disposition"]
    assert (recording["format"], recording["version"]) == ("forkyard-recording", 1)
    assert recording["run"]["steps"] == run["steps"]
    assert recording["picture"]["data"] == box.tool("levels")["data"]


def test_the_timeline_and_the_ways_back_work_over_http(visitor, box, run):
    box.tool("pour", POUR)
    first, _ = box.listed("events")
    assert ok(box.post(f"tools/levels?revision={first['revision']}"))["data"]["total"] == 50
    (change,) = ok(visitor.get(f"{box.path}/diff?from={first['revision']}"))["changes"]
    assert (change["subject"], change["after"]) == ("The south tank", "120 litres")
    digest = ok(box.post("rebuild"))["digest_after"]
    assert ok(box.post("rewind", {"revision": first["revision"]}))["digest"] != digest
    assert ok(box.post("undo-reset"))["digest"] == digest
    assert refusal(box.post("undo-reset"), 409)["code"] == "nothing_to_undo"
    refusal(box.post("tools/levels?revision=soon"), 400)


def test_a_run_cannot_be_compared_with_a_strangers(visitor, outsider, run):
    own = outsider.open().run()
    refusal(outsider.get(f"/runs/{own['id']}/compare/{run['id']}"), 404)


def test_an_approval_that_was_rewound_is_in_neither_the_link_nor_its_copy(visitor, box, run):
    box.approve(run["result"]["decision_id"])
    ok(box.post("rewind", {"revision": run["revision"]}))
    share = ok(visitor.post(f"/runs/{run['id']}/shares"))
    shown = ok(view(visitor, share))
    assert [each["receipt"] for each in shown["decisions"]] == [None, None]
    assert shown["picture"]["data"]["litres"]["north"] == 0
    assert ok(visitor.post(f"/shares/{share['token']}/copy"))["digest"] == box.get()["digest"]
