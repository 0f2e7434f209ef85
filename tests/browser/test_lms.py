"""From an LMS's registration to a score in its gradebook, in a frame of another site."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from support.assignments import FULL_TANKS, Assignment
from support.lms import Lms
from support.stack import wait_for


def framed(device, lms, url):
    device.sites.append(lms.url)
    cookies = device.context.new_cdp_session(device.page)
    cookies.send("Network.enable")
    off = dict.fromkeys(
        ("disableThirdPartyCookieMetadata", "disableThirdPartyCookieHeuristics"), True
    )
    cookies.send("Network.setCookieControls", {"enableThirdPartyCookieRestriction": True, **off})
    device.page.goto(f"{lms.url}/frame?{urlencode({'url': url})}")
    return device.page.frame_locator("iframe")


def open_window(device, frame, name):
    with device.context.expect_page() as opened:
        frame.get_by_role("button", name=f"Open Forkyard as Example {name}").click()
    device.page = opened.value


def test_a_course_is_registered_linked_launched_and_graded(site, admin, lesson, device, new_device):
    with Lms(site.url) as lms:
        operator, teacher, learner = new_device(), new_device(), device
        operator.become(admin)
        operator.page.goto("/admin/lms")
        operator.fill("The LMS's address", lms.url)
        operator.button("Make a link").click()
        link = operator.page.get_by_text("/lti/register?code=").inner_text()
        operator.check_accessible()
        asked = urlencode({"openid_configuration": f"{lms.url}/configuration"})
        expect(
            framed(operator, lms, f"{link}&{asked}").get_by_text("Forkyard is registered")
        ).to_be_visible()

        Assignment(lesson, title="Week 1")
        frame = framed(teacher, lms, lms.start_url("teacher", "pick"))
        frame.get_by_label("Or paste the link code").fill(lesson.post("lms/link-codes")["text"])
        frame.get_by_role("button", name="Link that class").click()
        frame.get_by_role("button", name="Week 1 (10 points)").click()
        expect(frame.get_by_text("The link is added.")).to_be_visible()

        open_window(learner, framed(learner, lms, lms.start_url("ada", 0)), "ada")
        learner.fill("Your query", FULL_TANKS)
        learner.button("Submit").click()
        wait_for(lambda: lms.latest("ada") == 10, "the score")

        teacher.page.goto(lms.start_url("teacher"))
        teacher.link("LMS").click()
        expect(teacher.row("Scores for the LMS", "Example ada")).to_contain_text("Sent")
        teacher.check_accessible()
