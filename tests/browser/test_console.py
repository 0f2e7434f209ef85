"""The query console, in a room."""

import pytest
from playwright.sync_api import expect


def test_a_visitor_queries_by_keyboard_and_from_an_example(desktop):
    page, box = desktop.page, desktop.open_room()
    desktop.button("Query").click()
    editor = page.get_by_role("textbox", name="Cypher")
    expect(editor).to_be_focused()

    desktop.allow("400")
    editor.fill("MATCH (s:Station) DELETE s")
    editor.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("The console only reads")

    editor.fill("UNWIND range(1, 2000) AS n RETURN n, '<b>text</b>' AS text")
    editor.press("Control+Enter")
    desktop.sees("Rows were cut")
    expect(page.get_by_role("cell").nth(1)).to_have_text("<b>text</b>")

    desktop.button("Around the best-served station").click()
    graph = page.get_by_role("dialog").get_by_role("application")
    expect(graph).to_be_visible()
    rows = box.post("query", {"cypher": editor.inner_text()}).json()["data"]["rows"]
    nodes = {node["id"] for hub, _, other in rows for node in (hub, other)}
    expect(graph).to_have_accessible_name(
        f"Graph of {len(nodes)} nodes and {len(rows)} relationships"
    )
    graph.locator(".result-node").first.click()
    expect(page.locator(".result-picked")).to_contain_text(rows[0][0]["properties"]["name"])
    desktop.check_accessible("dialog.console")

    page.keyboard.press("Escape")
    expect(desktop.button("Query")).to_be_focused()
    page.keyboard.press("Enter")
    expect(graph).to_be_visible()


def test_the_editor_completes_marks_mistakes_remembers_and_shows_plans(desktop):
    page = desktop.page
    desktop.open_room()
    desktop.button("Query").click()
    editor = page.get_by_role("textbox", name="Cypher")
    desktop.sees("Around the best-served station")
    editor.press_sequentially("PROFILE MATCH (s:Sta")
    page.get_by_role("option", name="Station").click()
    editor.press_sequentially(") RETURN nobody")
    desktop.allow("400")
    editor.press("Control+Enter")
    expect(editor.locator(".cm-lintRange-error")).to_have_text("nobody")

    editor.fill("PROFILE MATCH (s:Station) RETURN count(s.name)")
    editor.press("Control+Enter")
    plan = page.get_by_role("region", name="Query plan")
    expect(plan.locator("li li li").last).to_contain_text("Node By Label Scan (s:Station)445 rows")
    desktop.check_accessible("dialog.console")

    page.get_by_label("Graph", exact=True).select_option("demand")
    desktop.sees("a graph that all copies share")
    editor.fill("MATCH (n) RETURN DISTINCT labels(n)[0] AS label ORDER BY label")
    editor.press("Control+Enter")
    kind = page.get_by_role("region", name="Labels").locator("summary code").first
    expect(page.get_by_role("cell")).to_have_text(["Flow", "Segment"])
    expect(kind).to_have_text("Flow")

    page.reload()
    desktop.button("Query").click()
    expect(kind).to_have_text("Flow")
    page.get_by_role("region", name="History of queries").get_by_role("button").last.click()
    expect(editor).to_have_text("PROFILE MATCH (s:Station) RETURN nobody")
    expect(page.get_by_label("Graph", exact=True)).to_have_value("sandbox")


@pytest.mark.parametrize(
    ("scenario", "cypher", "lit"),
    [
        ("transit", "MATCH (s:Station) RETURN s LIMIT 3", ".map .mark-end"),
        ("airline", "MATCH (f:Flight) RETURN f.id LIMIT 1", '.leg[data-lit="true"]'),
        ("rescue", "MATCH (w:Worksite) RETURN w LIMIT 3", ".halo"),
        ("precedent", "MATCH (c:Case) RETURN c.id", ".queue-case mark"),
        ("network", "MATCH (n) RETURN n LIMIT 3", '.graph-view[data-lit="true"]'),
    ],
)
def test_rows_light_up_each_rooms_picture(desktop, scenario, cypher, lit):
    page = desktop.page
    page.goto("/sandboxes")
    desktop.button(f"New {scenario} sandbox").click()
    desktop.button("Query").click()
    expect(page.locator(lit)).to_have_count(0)
    page.get_by_role("textbox", name="Cypher").fill(cypher)
    desktop.button("Run").click()
    desktop.button("See it in the room").click()
    expect(page.locator(lit).first).to_be_visible()
    desktop.button("Stop showing the query's rows").click()
    expect(page.locator(lit)).to_have_count(0)
