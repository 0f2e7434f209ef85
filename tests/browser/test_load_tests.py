import json

from playwright.sync_api import expect

from support import loads


def test_an_admin_runs_watches_compares_exports_and_cancels(site, admin, desktop, new_device):
    earlier = loads.ended(admin, loads.start(admin, rate=50))
    desktop.become(admin)
    page = desktop.page
    page.goto("/admin")
    desktop.link("Load tests").click()
    for label, value in {"Tenants": "2", "Readers": "2", "Writers": "1", "Seconds": "1"}.items():
        desktop.fill(label, value)
    desktop.button("Start").click()
    desktop.sees("acknowledged writes is there exactly once")
    report = json.loads(desktop.download("JSON")["buffer"])
    desktop.sees(f"Each of {report['writes_checked']:,} acknowledged")
    assert desktop.download("CSV")["name"] == f"load-test-{report['id']}.csv"
    expect(desktop.row("Load tests", "2 tenants, 2 readers, 1 writer").first).to_contain_text(
        "Passed"
    )
    desktop.check_accessible()

    desktop.row("Load tests", "50 a second").first.get_by_role("link", name="Compare").click()
    expect(desktop.row("Figures", "Writes checked")).to_contain_text(str(earlier["writes_checked"]))

    phone = new_device("phone")
    phone.become(admin)
    running = loads.start(admin, profile="http", sockets=0, seconds=600, rate=5, readers=1)
    try:
        phone.page.goto(f"/admin/load-tests?test={running}")
        chart = phone.page.get_by_role("img", name="Requests a second")
        expect(chart).not_to_have_attribute("aria-label", chart.get_attribute("aria-label"))
        phone.button("Cancel the test").click()
        phone.sees("Its tenants have been deleted")
    finally:
        loads.cancelled(admin, running)
    phone.check_accessible()
