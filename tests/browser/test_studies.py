"""A study from its first alternative to its report, and the tables that leave the site."""

import csv
import io
import json

from openpyxl import load_workbook
from playwright.sync_api import expect

from support.api import ok

NAME = '=Closed, "Süd" <b>'


def saved_tables(device, within):
    """The rows of the CSV and of the workbook, which must hold no formula."""
    files = []
    for kind in ("CSV", "xlsx"):
        with device.page.expect_download() as saving:
            within.get_by_role("button", name=f"Download as {kind}").first.click()
        files.append(saving.value.path().read_bytes())
    cells = list(load_workbook(io.BytesIO(files[1])).active.iter_rows())
    assert "f" not in {cell.data_type for row in cells for cell in row}
    text = io.StringIO(files[0].decode("utf-8-sig"), newline="")
    return list(csv.reader(text)), [[cell.value for cell in row] for row in cells]


def test_a_study_is_saved_compared_returned_to_and_printed(desktop):
    page = desktop.page
    box, run = desktop.open_finished_run()
    _, plans = saved_tables(desktop, page.locator(".plans"))
    assert len(plans) == 2 + len(run["result"]["plans"])

    desktop.link("Study").click()
    desktop.fill("under the name", NAME)
    desktop.button("Save").click()
    expect(page.get_by_role("list", name="Alternatives")).to_contain_text("As it is now")
    box.approve(run["result"]["decision_id"])
    ok(box.post("alternatives", {"name": "Repaired"}))
    box.reset()
    page.reload()
    expect(page.get_by_role("columnheader")).to_have_count(4)
    desktop.check_accessible()

    compared = ok(box.visitor.get(f"{box.path}/comparison?of=start&of=Repaired"))
    table = page.get_by_role("group", name="Alternatives compared")
    as_csv, as_xlsx = saved_tables(desktop, table)
    assert as_xlsx[0][1:4] == ["Untouched", NAME, "Repaired"]
    assert as_csv[0][2] == f"'{NAME}"
    assert [row[3] for row in as_xlsx[1:]] == list(compared["alternatives"][1]["figures"].values())
    assert json.loads(desktop.download(f"GeoJSON of {NAME}")["buffer"])["features"]

    table.get_by_role("row").nth(1).get_by_role("button").nth(1).click()
    desktop.sees("Copy Cypher")
    desktop.confirm("Close")

    desktop.link("Report").click()
    expect(page.locator(".report .map-view")).to_have_count(3)
    for words in (NAME, "Assumptions", box.get()["about"]["credit"]):
        desktop.sees(words)
    desktop.check_accessible()

    desktop.link("Back to the study").click()
    desktop.button(f"Return to {NAME}").click()
    desktop.sees("The sandbox was rewound")
    desktop.link("Report").click()
    desktop.sees(run["result"]["summary"])
    expect(page.locator(".report .map-view")).to_be_visible()
    assert box.get()["digest"] == box.listed("alternatives")[0]["digest"]
    page.emulate_media(media="print")
    expect(page.get_by_role("button").filter(visible=True)).to_have_count(0)
    assert page.pdf().startswith(b"%PDF")


def test_a_table_downloads_whole_where_the_screen_shows_a_part(desktop):
    page = desktop.page
    page.goto("/sandboxes")
    desktop.button("New rescue sandbox").click()
    box = desktop.box
    board = box.tool("board")["data"]
    team, site = board["teams"][0]["id"], board["worksites"][0]["id"]
    for number in range(52):
        box.tool("report", {"team": team, "worksite": site, "live": 0, "message": str(number)})
    page.reload()

    page.get_by_role("tab", name="Reports").click()
    reports = page.get_by_role("group", name="Reports")
    expect(reports.get_by_role("row")).to_have_count(1 + 50)
    assert len(saved_tables(desktop, reports)[1]) == 1 + 52

    page.get_by_role("tab", name="Board").click()
    _, sites = saved_tables(desktop, page.get_by_role("group", name="Worksites"))
    assert sites[0] == ["Worksite", "Triage", "Status", "Alive", "Lead"]
    assert [row[0] for row in sites[1:]] == [each["id"] for each in board["worksites"]]
