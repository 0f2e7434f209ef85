"""A run leaves its sandbox: as a link, in an export, or as a recording."""

import gzip
import json
import re

from playwright.sync_api import expect

WRITES = re.compile("^(Approve|Reject|Reset|Close a stretch|Crash test|Share|Test them again)")


def test_a_link_shows_a_rejected_plan_read_only_until_it_is_revoked(desktop, new_device):
    reason = "No drivers <b>tonight</b>"
    box, run = desktop.open_finished_run()
    digest = box.get()["digest"]
    desktop.button("Reject").click()
    desktop.page.get_by_label("Reason (optional)").fill(reason)
    desktop.check_accessible("dialog")
    desktop.button("Reject plan 1").click()
    desktop.sees("You rejected plan 1")
    (decision,) = box.listed("decisions")
    assert (decision["state"], decision["receipt"]["reason"]) == ("rejected", reason)
    assert box.get()["digest"] == digest

    desktop.button("Share").click()
    desktop.button("Make a link").click()
    link = desktop.page.get_by_role("dialog").get_by_role("code").text_content()
    desktop.check_accessible("dialog")

    friend = new_device("phone")
    friend.allow("404")
    friend.page.goto(f"{link}.")
    friend.sees(run["result"]["summary"])
    friend.sees("Plan 1 was rejected")
    friend.sees(reason)
    expect(friend.legend).to_contain_text("Closed")
    expect(friend.button(WRITES)).to_have_count(0)
    friend.check_accessible()
    friend.button("Open my own copy").click()
    friend.sees("Its figures weren't computed here")
    copy = friend.box.get()
    assert (copy["imported"], copy["digest"]) == (True, digest)
    assert copy["id"] != box.id

    desktop.button("Revoke").click()
    expect(desktop.button("Revoke")).to_have_count(0)
    friend.page.goto(link)
    friend.sees("This link no longer works")


def test_an_export_is_imported_and_a_recording_played_and_other_files_refused(desktop, new_device):
    box, run = desktop.open_finished_run()
    desktop.button("Approve plan 1").click()
    desktop.sees("You approved plan 1")
    bundle, recording = desktop.download("Export"), desktop.download("Save as a recording")
    assert bundle["name"].endswith(".forkyard")

    def edited(**members):
        content = json.loads(gzip.decompress(bundle["buffer"])) | members
        return {**bundle, "buffer": json.dumps(content).encode()}

    other = new_device()
    page = other.page
    other.allow("400", "409", "422")
    page.goto("/sandboxes")
    for file, refusal in [
        (recording, "This is a recording"),
        ({**bundle, "name": "notes.txt", "buffer": b"Buy milk"}, "“notes.txt” is another kind"),
        ({**bundle, "buffer": bundle["buffer"][:200]}, "This file is damaged"),
        (edited(version=99), "from a newer Forkyard"),
        (edited(dataset="elsewhere"), "for another dataset"),
    ]:
        other.choose("Choose a file to import", file)
        expect(page.get_by_role("alert")).to_contain_text(refusal)
    other.sees("No sandboxes yet")
    other.choose("Choose a file to import", bundle)
    other.sees("Imported: nobody decided it here")
    assert other.box.get()["digest"] == box.get()["digest"]
    other.link("My sandboxes").click()
    expect(page.get_by_role("list", name="Sandboxes")).to_contain_text("Imported")

    calls = []
    page.goto("/recording")
    page.on("request", lambda request: "/api/" in request.url and calls.append(request.url))
    page.reload()
    hollow = json.loads(recording["buffer"])
    hollow["picture"]["data"] = {}
    other.allow("TypeError")
    for file, refusal in [
        (bundle, "an exported sandbox, not a recording"),
        ({**recording, "buffer": json.dumps(hollow).encode()}, "This recording is damaged"),
    ]:
        other.choose("Choose a recording", file)
        expect(page.get_by_role("alert")).to_contain_text(refusal)
    other.choose("Choose a recording", recording)
    other.sees("Not live")
    other.sees(run["result"]["summary"])
    expect(other.legend).to_contain_text("Shuttle running")
    page.locator("#step-2").click()
    expect(other.legend).to_contain_text("Displaced riders board")
    expect(other.button(WRITES)).to_have_count(0)
    other.check_accessible()
    assert calls == []
