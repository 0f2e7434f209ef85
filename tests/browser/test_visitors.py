"""Who a browser is: first visits, other devices and accounts."""

from playwright.sync_api import expect

from support.api import PASSWORD, mailed_code, ok
from support.browser import QUIET_CLOSURE, QUIET_STRETCH, ROOM


def sandbox_ids(device):
    return {each["id"] for each in ok(device.visitor.get("/sandboxes"))["results"]}


def rows(device):
    return device.page.get_by_role("list", name="Sandboxes").get_by_role("listitem")


def test_two_first_page_loads_at_once_make_one_visitor_and_one_sandbox(desktop):
    desktop.allow("409")
    tabs, held = [desktop.page, desktop.context.new_page()], []

    def hold_until_both_ask(route):
        held.append(route)
        if len(held) == len(tabs):
            for each in held:
                each.continue_()

    desktop.context.route("**/api/v1/visitors", hold_until_both_ask)
    for tab in tabs:
        tab.goto("/", wait_until="commit")
    for tab in tabs:
        tab.get_by_role("button", name="Close the L train").click()
    for tab in tabs:
        expect(tab).to_have_url(ROOM)

    assert len({route.request.response().json()["token"] for route in held}) == 1
    assert tabs[0].url == tabs[1].url
    assert sandbox_ids(desktop) == {desktop.box.id}
    (run,) = desktop.box.listed("runs")
    desktop.visitor.post(f"/runs/{run['id']}/cancel")
    readable = tabs[0].evaluate("JSON.stringify([document.cookie, localStorage, sessionStorage])")
    assert desktop.visitor.token not in readable


def test_a_returning_visitor_goes_back_to_their_work(desktop):
    box = desktop.open_room()
    box.tool("close_stretch", QUIET_STRETCH)
    desktop.page.goto("/")
    desktop.button("Back to your sandbox").click()
    desktop.sees(QUIET_CLOSURE)
    assert desktop.box.id == box.id
    assert box.listed("runs") == []


def test_a_recovery_link_joins_two_devices_after_a_confirming_click(desktop, new_device):
    phone = new_device("phone")
    at_desk, on_phone = desktop.open_room(), phone.open_room()
    desktop.link("My sandboxes").click()
    desktop.sees("Expires in")
    desktop.button("Make a recovery link").click()
    link = desktop.page.locator(".to-copy code").text_content()
    desktop.check_accessible()

    phone.page.goto(link)
    phone.sees("Go on only if you made this link yourself")
    phone.check_accessible()
    assert sandbox_ids(phone) == {on_phone.id}
    phone.button("Recover my sandboxes").click()
    expect(rows(phone)).to_have_count(2)
    assert sandbox_ids(phone) == sandbox_ids(desktop) == {at_desk.id, on_phone.id}
    assert "#" not in phone.page.url
    phone.check_accessible()


def test_a_damaged_recovery_link_says_so(desktop):
    desktop.allow("404")
    desktop.page.goto("/recover#cut-short")
    desktop.button("Recover my sandboxes").click()
    expect(desktop.page.get_by_role("alert")).to_contain_text("recovery link is incomplete")


def test_an_account_keeps_sandboxes_across_signing_out_and_in(new_device, email):
    device = new_device("phone")
    device.allow("401")
    first = device.open_room()
    device.link("Sign in").click()
    device.link("Create an account").click()
    expect(device.button("Get a link")).to_be_visible()
    device.page.get_by_label("Email").fill(email)
    code = mailed_code(device.url, email, device.button("Get a link").click)
    device.sees("Ask the operator for your link")
    device.page.goto(f"/password#{code}")
    device.page.get_by_label("New password").fill(PASSWORD)
    device.button("Set password and sign in").click()
    expect(rows(device)).to_have_count(1)

    device.link("Account").click()
    device.sees(email)
    device.button("Sign out").click()
    expect(device.button("Close the L train")).to_be_visible()
    device.link("My sandboxes").click()
    device.sees("No sandboxes yet")

    second = device.open_room()
    device.link("Sign in").click()
    device.sign_in(email, "not the password")
    expect(device.page.get_by_role("alert")).to_contain_text("password")
    device.check_accessible()
    device.sign_in(email)
    expect(rows(device)).to_have_count(2)
    assert sandbox_ids(device) == {first.id, second.id}


def test_a_sandbox_is_deleted_after_a_warning(desktop):
    desktop.open_room()
    desktop.link("My sandboxes").click()
    desktop.button("Delete").click()
    assert len(sandbox_ids(desktop)) == 1
    desktop.button("Delete sandbox").click()
    desktop.sees("No sandboxes yet")
    assert sandbox_ids(desktop) == set()


def test_the_theme_follows_the_system_until_it_is_switched(new_device):
    device = new_device(color_scheme="dark")
    device.page.goto("/no/such/page")
    device.sees("No page at this address")
    body = device.page.locator("body")
    dark = body.evaluate("body => getComputedStyle(body).backgroundColor")
    device.button("Switch between light and dark").click()
    device.page.reload()
    device.sees("No page at this address")
    expect(body).not_to_have_css("background-color", dark)
    device.button("Switch between light and dark").click()
    expect(body).to_have_css("background-color", dark)
