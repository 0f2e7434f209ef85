"""Takes the pictures of the walk-throughs in docs/, on a site with example data.

PYTHONPATH=tests python -m support.screenshots
"""

import re

from playwright.sync_api import expect, sync_playwright

from forkyard.cli.test import find_chromium
from support.browser import Device
from support.people import signed_in
from support.stack import ROOT, Site


def save(device, name):
    device.page.wait_for_timeout(700)
    device.page.screenshot(path=ROOT / f"docs/images/{name}.png")


def visitor(device):
    device.page.goto("/")
    expect(device.page.get_by_role("img", name="445 stations and 26 lines")).to_be_visible()
    save(device, "front-page")
    device.button("Close the L train").click()
    expect(device.button("Approve plan 1")).to_be_visible()
    save(device, "room")
    device.button(re.compile("can still be carried")).click()
    save(device, "evidence")


def network(device):
    device.page.goto("/")
    device.button("Fail the weakest link").click()
    expect(device.button("Approve plan 1")).to_be_visible()
    save(device, "network")


def console(device):
    device.page.goto("/sandboxes")
    device.button("New airline sandbox").click()
    device.button("Query").click()
    device.button(re.compile("wait")).first.click()
    expect(device.page.get_by_role("dialog").get_by_role("application")).to_be_visible()
    save(device, "console")


def instructor(site, staff, new_device):
    staff.become(signed_in(site, "instructor"))
    staff.page.goto("/classes")
    staff.button("New class").click()
    staff.fill("Name", "Example class")
    staff.page.get_by_role("checkbox", name="New York").check()
    save(staff, "new-class")
    staff.page.get_by_label("their own variants").uncheck()
    staff.button("Make the class").click()
    staff.button("Show how to join").click()
    link = staff.page.get_by_role("dialog").locator("code").text_content()
    staff.confirm("Close")
    learners = [new_device() for _ in "ABC"]
    for letter, learner in zip("ABC", learners, strict=True):
        learner.page.goto(link)
        learner.fill("Your name", f"Example learner {letter}")
        learner.button("Join the class").click()
        expect(learner.button("Check my work")).to_be_visible()
    learners[0].page.get_by_role("button", name="The L from Bedford Av").first.click()
    expect(learners[0].button("Approve plan 1")).to_be_visible()
    for learner in learners[:2]:
        learner.button("Check my work").click()
    learners[1].sees("Nothing is closed on")
    save(learners[1], "exercise")
    expect(staff.row("Board", "Example learner A")).to_contain_text("10 of 10")
    save(staff, "board")
    staff.link("Assignments").click()
    staff.button("Add the three-week course").click()
    staff.link("Week 1: a subway as a graph").click()
    staff.link("Edit").click()
    staff.page.get_by_label("Published").check()
    staff.button("Save").click()
    learners[2].button("Open Week 1: a subway as a graph").click(timeout=120_000)
    station = learners[2].page.locator(".task .markup code").inner_text()
    pattern = f"(:Station {{id: '{station}'}})-[:RUNS]->(n)"
    learners[2].fill("Your query", f"MATCH {pattern}\nRETURN DISTINCT n.name")
    learners[2].button("Submit").click()
    learners[2].sees("1 attempt")
    save(learners[2], "assignment")


def admin(site, device):
    device.become(signed_in(site, "admin"))
    device.page.goto("/admin")
    expect(device.row("Engines", "FalkorDB")).to_contain_text("Up")
    save(device, "admin")
    device.link("Load tests").click()
    device.fill("Seconds", "5")
    device.button("Start").click()
    device.sees("acknowledged writes is there exactly once")
    save(device, "load-test")


if __name__ == "__main__":
    with Site(load_test_workers=1, pool_size=3) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        visitor(Device(browser, site.url))
        network(Device(browser, site.url))
        console(Device(browser, site.url))
        instructor(site, Device(browser, site.url), lambda: Device(browser, site.url))
        admin(site, Device(browser, site.url))
