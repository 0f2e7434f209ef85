"""The network's room, and an upload whose columns are chosen in its preview."""

import re

from playwright.sync_api import expect


def open_room(device):
    device.page.goto("/sandboxes")
    device.button("New network sandbox").click()
    device.sees("Nothing has failed")
    expect(device.page.locator(".graph-canvas canvas").first).to_be_visible()
    return device.box


def choose_node(device, label, name):
    device.page.get_by_role("combobox", name=label, exact=True).fill(name[:4])
    device.page.get_by_role("option", name=name).click()


def test_the_headline_run_lights_the_graph_and_ends_at_a_repair(desktop):
    page, box = desktop.page, open_room(desktop)
    desktop.button(re.compile("Fail the most critical link")).click()
    expect(desktop.button("Approve plan 1")).to_be_visible()
    expect(desktop.legend).to_contain_text("✕ Failed+ New")
    desktop.button(re.compile("Find the way round")).click()
    expect(desktop.legend).to_contain_text("Lit")
    desktop.check_accessible()

    desktop.button("Approve plan 1").click()
    desktop.sees("You approved plan 1")
    desktop.sees("50 nodes, 69 edges.")
    extra = box.tool("demand_served")["data"]["extra_cost"]
    now = page.get_by_role("region", name="Now")
    expect(now.get_by_role("button", name=re.compile("extra cost"))).to_contain_text(
        f"{round(extra, 2):,g}"[:5]
    )


def test_a_phone_finds_a_node_fails_its_edge_and_sees_the_path_change(new_device):
    phone = new_device("phone")
    page, box = phone.page, open_room(phone)
    choose_node(phone, "From", "Venlo")
    choose_node(phone, "To", "Heerlen")
    phone.button("Shortest path").click()
    phone.sees("The least cost from Venlo to Heerlen is 55.64, over 1 edge.")

    choose_node(phone, "Find a node", "Venlo")
    panel = page.get_by_role("region", name="Properties")
    panel.get_by_role("button", name=re.compile("Heerlen")).click()
    expect(panel).to_contain_text("cost55.64")
    phone.button("Fail it").click()
    expect(phone.button("Restore it")).to_be_visible()
    cost = box.tool("shortest_path", {"from": "Venlo", "to": "Heerlen"})["data"]["cost"]
    assert cost > 55.64
    phone.sees(f"The least cost from Venlo to Heerlen is {cost}")

    phone.button("Clear").click()
    page.get_by_label("Colour by").select_option(label="Edge: capacity")
    page.get_by_label("Size by").select_option(label="Edge: cost")
    expect(phone.legend).to_contain_text("100 to ")
    phone.check_accessible()


def test_a_writing_query_is_tried_on_a_fork_and_then_made(desktop):
    page, box = desktop.page, open_room(desktop)
    desktop.button("Query").click()
    editor = page.get_by_role("textbox", name="Cypher")
    editor.fill(
        "MATCH (k {id: 'Vlissingen'}) CREATE (k)-[:FERRY]->(n:Port {id: '<b>Hull</b>'}) RETURN n"
    )
    desktop.allow("400")
    editor.press("Control+Enter")
    expect(desktop.row("Changes", "FERRY from Vlissingen to <b>Hull</b>")).to_contain_text("Added")
    assert box.get()["events"] == 0
    desktop.check_accessible("dialog.console")

    desktop.button("Make the change").dblclick()
    desktop.sees("It is one event on the timeline")
    expect(page.get_by_role("region", name="Labels")).to_contain_text("Port")
    desktop.button("See it in the room").click()
    desktop.sees("51 nodes, 69 edges.")
    assert box.get()["events"] == 1


def test_an_instructor_chooses_columns_in_the_preview(desktop, admin):
    page = desktop.page
    desktop.become(admin)
    page.goto("/datasets")
    desktop.button("Import a dataset").click()
    page.get_by_label("Scenario").select_option("network")
    page.get_by_label("Name", exact=True).fill("example-pipes")
    content = b"plant,town,litres\nWell,Upton,30\nUpton,Downton,12.5\n"
    page.get_by_label("Edges", exact=True).set_input_files(
        {"name": "pipes.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(desktop.row("First rows of the edges", "Downton")).to_contain_text("12.5")
    for role, column in ("Source", "plant"), ("Target", "town"), ("Capacity", "litres"):
        page.get_by_label(role, exact=True).select_option(column)
    page.get_by_label("Directed").check()
    desktop.check_accessible("dialog")
    desktop.confirm("Import")
    desktop.sees("3 nodes and 2 directed edges.")
    box = admin.open("network", dataset="example-pipes")
    assert box.tool("max_flow", {"from": "Well", "to": "Downton"})["data"]["max_flow"] == 12.5
    admin.delete(box.path)
    admin.delete("/scenarios/network/datasets/example-pipes")
