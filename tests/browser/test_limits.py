"""A site with room for one sandbox, on engines that the tests stop."""

import re

import pytest
from playwright.sync_api import expect

from forkyard.graph.statement import Statement
from forkyard.storage.store import Store
from support.api import Visitor, ok
from support.browser import QUIET_CLOSURE, QUIET_STRETCH
from support.people import Lesson, signed_in
from support.stack import Engines, Site, wait_for

HOUR = 3600
AGE = Statement(
    "test.age_sandbox",
    "MATCH (s:Sandbox {id: $id}) "
    "SET s.used_at = s.used_at - $ms, s.expires_at = s.expires_at - $ms",
)
KEPT = Statement("test.sandbox_kept", "MATCH (s:Sandbox {id: $id}) RETURN s.id")
COUNT_REQUESTS = """
const send = window.fetch;
window.unanswered = 0;
window.fetch = (request) => {
  window.unanswered++;
  return send(request).finally(() => window.unanswered--);
};
"""


def age(site, box, seconds):
    """Move a sandbox's last use back, so that no test waits for a lifetime or races with one."""
    Store.connect(site.config).registry.write(AGE, id=box.id, ms=seconds * 1000)


def wait_for_answers(page):
    """A late request would renew the sandbox, and its Date would set the page's clock back."""
    page.wait_for_function("() => window.unanswered === 0")


@pytest.fixture(scope="module")
def small(chromium):
    limits = {"pool_size": 0, "max_sandboxes": 1, "reap_seconds": 1, "scenarios": "transit"}
    with Engines() as engines, Site(engines, **limits) as site:
        yield engines, site


@pytest.fixture
def device(new_device, small):
    return new_device(url=small[1].url)


def test_a_full_house_says_when_to_come_back(device):
    device.allow("503")
    device.page.goto("/")
    expect(device.button("Close the L train")).to_be_visible()
    other = Visitor(device.url).open("transit")
    device.button("Close the L train").click()
    expect(device.page.get_by_role("alert")).to_contain_text(re.compile("full.*Try again"))
    other.visitor.delete(other.path)


def test_an_idle_sandbox_hibernates_wakes_warns_and_expires(device, small):
    page, (_, site) = device.page, small
    device.allow("404")
    page.clock.install()
    page.add_init_script(COUNT_REQUESTS)
    box = device.open_room()
    box.tool("close_stretch", QUIET_STRETCH)

    def listed():
        return ok(box.visitor.get("/sandboxes"))["results"]

    page.goto("/sandboxes")
    age(site, box, HOUR)
    wait_for(lambda: listed()[0]["hibernating"], "hibernation")
    page.reload()
    device.sees("Hibernating")
    device.link("Open").click()
    device.sees(QUIET_CLOSURE)
    device.sees("Expires in 24 h if unused, 7 days at most")
    # The figures are the last thing that the room asks for.
    device.sees("rider-minutes lost")

    wait_for_answers(page)
    age(site, box, 120)
    ends = listed()[0]["expires_at"]
    page.clock.fast_forward((24 * HOUR - 240) * 1000)
    device.sees("This sandbox expires in")
    assert listed()[0]["expires_at"] == ends, "An open room must not renew its sandbox"
    device.button("Keep it").click()
    expect(device.button("Keep it")).to_have_count(0)
    assert listed()[0]["expires_at"] > ends

    wait_for_answers(page)
    age(site, box, 25 * HOUR)
    page.clock.fast_forward(25 * HOUR * 1000)
    device.sees("This sandbox is gone")
    assert box.visitor.get(box.path).status_code == 404
    # It takes the site's one place until it is reaped, and the next test needs that.
    registry = Store.connect(site.config).registry
    wait_for(lambda: not registry.read(KEPT, id=box.id).rows, "the reaper")


def test_with_mongodb_down_only_account_and_staff_pages_say_so(device, new_device, small, email):
    engines, site = small
    staff = new_device(url=site.url)
    lesson = Lesson(staff.become(signed_in(site, "instructor")), ["transit"])
    seated = lesson.join()
    device.become(seated.visitor)
    for each in (staff, device):
        each.allow("503")
    engines.kill("mongo")
    for page in ("/account", f"/classes/{lesson.id}"):
        staff.page.goto(page)
        staff.sees("Accounts are unavailable")

    device.page.goto(f"/sandboxes/{seated.id}")
    device.button("Check my work").click()
    device.sees("Not yet: 0 of 10 points")
    expect(device.page.get_by_role("alert")).to_have_count(0)
    device.link("Sign in").click()
    device.sign_in(email)
    device.sees("Accounts are unavailable")

    engines.start("mongo")
    expect(staff.row("Board", "Learner A")).to_contain_text("0 of 10")
    ok(lesson.instructor.delete(f"{lesson.path}/seats/{seated.seat['id']}"))


def test_with_the_graph_down_there_is_no_map_but_a_recording_by_choice(device, small):
    device.allow("503")
    engines, _ = small
    box, run = device.open_finished_run()
    recording = device.download("Save as a recording")
    engines.stop("graph")
    try:
        for path in (box.path, "/"):
            device.page.goto(path)
            device.sees("The graph is not answering")
            expect(device.page.locator(".plate")).to_have_count(0)
        front = device.page
        device.page = device.context.new_page()
        device.page.goto(box.path)
        device.link("Play a saved recording").click()
        device.choose("Choose a recording", recording)
        device.sees("Not live")
        device.sees(run["result"]["summary"])
        expect(device.legend).to_contain_text("Closed")
        device.page.close()
    finally:
        engines.start("graph")
    expect(front.get_by_role("img", name="445 stations")).to_be_visible()
