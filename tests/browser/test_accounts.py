"""An account's own page, and the admin console, on a site of their own."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from support.api import PASSWORD, Visitor, ok, refusal
from support.stack import TOY_ONLY, Site


@pytest.fixture(scope="module")
def site():
    with Site(pool_size=1, run_workers=1, what_if_workers=1, **TOY_ONLY) as running:
        yield running


def press(row, name):
    row.get_by_role("button", name=name, exact=True).click()


def test_the_printed_link_makes_the_first_admin_who_invites_an_instructor(site, desktop, email):
    desktop.page.goto(re.search(r"http\S+/setup#\S+", site.stdout() + site.stderr())[0])
    desktop.fill("Email", "admin@example.org")
    desktop.fill("New password", PASSWORD)
    desktop.button("Make me the admin").click()
    expect(desktop.row("Engines", "FalkorDB")).to_contain_text("Up")
    desktop.check_accessible()

    desktop.link("Accounts").click()
    desktop.button("Invite someone").click()
    desktop.fill("Email", email)
    desktop.button("Invite").click()
    code = desktop.page.locator(".to-copy code").text_content().partition("#")[2]
    chosen = Visitor(site.url).post("/passwords", {"code": code, "password": PASSWORD})
    invited = Visitor(site.url, ok(chosen)["token"])
    assert ok(invited.get("/account"))["role"] == "instructor"
    desktop.confirm("Close")
    press(desktop.row("Accounts", email), "Change role")
    desktop.page.get_by_label("Role of").select_option("member")
    desktop.confirm("Save")
    assert ok(invited.get("/account"))["role"] == "member"

    desktop.link("Audit").click()
    expect(desktop.row("Audit log", "Change role")).to_contain_text("admin@example.org")


def test_an_admin_finds_resets_blocks_and_deletes_a_sandbox(admin, device, box, outsider):
    device.become(admin)
    outsider.open()
    revision = box.get()["revision"]
    device.page.goto("/admin/sandboxes")
    device.fill("Search by name", box.id)
    found = device.row("Sandboxes", "toy /")
    expect(found).to_have_count(1)
    device.check_accessible()
    press(found, "Reset")
    device.confirm("Reset sandbox")
    assert box.get()["revision"] > revision

    press(found, "Block")
    device.fill("Reason", "An example")
    device.confirm("Block them")
    assert refusal(box.visitor.get("/sandboxes"), 403)["code"] == "blocked"
    press(found, "Delete")
    device.confirm("Delete sandbox")
    device.sees("Nothing matches")
    device.link("Blocks").click()
    press(device.row("Blocks", "An example"), "Lift")
    device.sees("Nobody is blocked")
    assert ok(box.visitor.get("/sandboxes"))["results"] == []


def test_quotas_and_maintenance_reach_visitors(admin, desktop, new_device, visitor):
    desktop.become(admin)
    before = ok(visitor.get("/me"))["sandbox_limit"]
    desktop.page.goto("/admin/quotas")
    quota = desktop.row("Quotas", "Sandboxes per visitor")
    press(quota, "Change")
    desktop.page.get_by_role("spinbutton").fill("9")
    desktop.confirm("Save")
    assert ok(visitor.get("/me"))["sandbox_limit"] == 9
    press(quota, "Restore")
    expect(quota.get_by_role("button", name="Restore")).to_have_count(0)
    assert ok(visitor.get("/me"))["sandbox_limit"] == before

    desktop.link("Overview").click()
    desktop.button("Start maintenance").click()
    desktop.fill("What visitors are told", "Back at noon.")
    desktop.confirm("Start")
    phone = new_device("phone")
    phone.page.goto("/privacy")
    phone.sees("Back at noon.")
    phone.sees("It is deleted after")
    phone.check_accessible()
    desktop.button("End maintenance").click()
    expect(desktop.page.get_by_text("Back at noon.")).to_have_count(0)


def test_a_member_manages_tokens_password_and_data_but_not_the_site(site, member, new_device):
    phone = new_device("phone")
    phone.page.goto("/admin")
    phone.sign_in(member.email)
    phone.sees("This page is for admins")
    phone.link("Account").click()
    phone.fill("What it is for", "A script")
    phone.button("Make a token").click()
    script = Visitor(site.url, phone.page.locator(".to-copy code").text_content())
    box = script.open()
    phone.check_accessible()
    phone.button("Revoke A script").click()
    expect(phone.page.get_by_text("A script", exact=True)).to_have_count(0)
    expect(phone.button("Revoke A script")).to_have_count(0)
    assert script.get("/sandboxes").status_code == 401

    phone.fill("Current password", PASSWORD)
    phone.fill("New password", "another long phrase")
    phone.button("Change password").click()
    phone.sees("Your password has changed")
    assert member.get("/account").status_code == 401
    names = zipfile.ZipFile(io.BytesIO(phone.download("Export my data")["buffer"])).namelist()
    assert "account.json" in names
    assert any(box.id in name for name in names)

    phone.button("Delete my account").click()
    phone.page.get_by_role("dialog").get_by_label("Password").fill("another long phrase")
    phone.button("Delete account").click()
    expect(phone.link("Sign in")).to_be_visible()
    credentials = {"email": member.email, "password": "another long phrase"}
    refusal(Visitor(site.url).post("/sessions", credentials), 401)
