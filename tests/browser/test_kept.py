"""What the pages say about how long a sandbox lasts."""

from playwright.sync_api import expect

from support.people import signed_in


def test_signing_in_keeps_a_visitors_sandbox(desktop, site):
    desktop.open_room()
    desktop.page.goto("/sandboxes")
    desktop.sees("Expires in 24 h if unused")
    desktop.sees("Sign in to keep them for good.")
    desktop.link("Sign in").click()
    desktop.sign_in(signed_in(site).email)
    expect(desktop.link("Sign in")).to_have_count(0)
    desktop.page.goto("/sandboxes")
    desktop.sees("You are using 1 of 20.")
    desktop.sees("Kept as long as the account exists")
    desktop.link("Open").click()
    desktop.sees("Kept as long as the account exists")
    expect(desktop.page.get_by_text("Expires in")).to_have_count(0)
    desktop.page.goto("/privacy")
    desktop.sees("Up to 20 sandboxes, of 400 MiB together, stay until you delete them")
