"""Whatever has been done, a room's picture and figures are the sandbox's as it is now."""

import re

from playwright.sync_api import expect

from forkyard.kit.wording import clock
from support.airlines import SHUTTLE
from support.browser import QUIET_STRETCH
from support.feeds import town, zipped
from support.precedent import FOG, HASHING, flight
from support.rooms import PlanWalk, Walk

STRETCHES = [
    ("X", "B Street", "C Street"),
    ("Y", "B Street", "E Street"),
    ("X", "A Street", "B Street"),
]


class Transit(PlanWalk):
    scenario = "transit"

    def dataset(self, teacher):
        return self.upload(teacher, {"gtfs": zipped(town())})

    def run(self, stretch=None):
        _, start, end = stretch or self.random.choice(STRETCHES)
        toggle = self.device.button("Close a stretch")
        if toggle.get_attribute("aria-expanded") == "false":
            toggle.click()
        self.device.type_stretch(start, end)
        return self.starting(self.device.button("Close it and run").click)

    def take_back(self):
        if self.box.tool("network")["data"]["closures"]:
            self.changing(self.device.button(re.compile("^Reopen ")).first.click)

    def surprise(self):
        route, start, end = self.random.choice(STRETCHES)
        closing = {"routes": [route], "from": start, "to": end}
        self.lesson.post("surprises", {"tool": "close_stretch", "arguments": closing})

    def check(self):
        network, tool = self.box.tool("network")["data"], self.box.tool
        figures, crowded = {}, False
        if network["closures"]:
            hit, detours = tool("who_is_hit")["data"], tool("where_they_go")["data"]
            figures = {
                "riders displaced": hit["displaced_riders"],
                "have no path left": detours["stranded_riders"],
                "can still be carried": tool("what_it_carries")["data"]["max_flow"],
            }
            crowded = any(each["kind"] != "bus" for each in detours["overloaded"])
        self.expect_figures(figures)
        routes = {each["route"] for each in network["segments"] if each["closed"]}
        expect(self.page.locator(".mark-closed:not([aria-label=Legend] *)")).to_have_count(
            min(len(routes), 2)
        )
        shown = self.device.legend.get_by_text
        expect(shown("Shuttle running")).to_have_count(int(bool(network["shuttles"])))
        # A plan is drawn for as long as it can be approved.
        if not self.open_decisions():
            expect(shown(re.compile("Cut off|Planned shuttle"))).to_have_count(0)
            expect(shown("Overloaded")).to_have_count(int(crowded))
        heading = self.page.get_by_role("region", name="Findings").get_by_role("heading").first
        for closure in network["closures"]:
            expect(heading).to_contain_text(f"{closure['routes'][0]}: ")
        super().check()


class Airline(PlanWalk):
    scenario = "airline"

    def dataset(self, teacher):
        return self.upload(teacher, {"flights": SHUTTLE.encode()}, spares=1, reserves=1)

    def run(self):
        self.device.button("Disrupt").click()
        self.page.get_by_label("What happens").select_option("flight")
        field = self.page.get_by_role("combobox", name="Flight", exact=True)
        field.fill(self.flight().lower())
        field.blur()
        self.device.fill("Minutes", str(self.random.randrange(60, 200)))
        return self.starting(lambda: self.device.confirm("Disrupt and run"))

    def flight(self):
        flights = self.box.tool("schedule")["data"]["flights"]
        return self.random.choice(
            [f["id"] for f in flights if f["status"] == "scheduled"] or ["A1"]
        )

    def take_back(self):
        if self.box.tool("schedule")["data"]["disruptions"]:
            self.changing(self.device.button(re.compile("^Lift: ")).first.click)

    def surprise(self):
        closing = {"kind": "airport", "target": "ORD", "minutes": self.random.randrange(60, 200)}
        self.lesson.post("surprises", {"tool": "disrupt", "arguments": closing})

    def check(self):
        day, blast = self.box.tool("schedule")["data"], self.box.tool("blast_radius")["data"]
        chart = f"Rotation chart: {len(day['flights'])} flights, {len(day['late'])} late"
        expect(self.page.get_by_label(chart)).to_be_visible()
        if day["disruptions"] or day["late"] or blast["day"]["cancellations"]:
            late, passengers = blast["day"]["late_flights"], blast["passengers"]
            self.expect_figures({"flights late": late, "passengers delayed": passengers})
        else:
            self.expect_figures({})
        super().check()


class DeskWalk(Walk):
    """A room whose decisions outlast other changes, and whose runs have figures of their own."""

    def expect_present(self, figures):
        latest = self.box.listed("runs")[:1]
        revision = self.box.get()["revision"]
        if latest and (latest[0]["state"], latest[0]["revision"]) == ("finished", revision):
            expect(self.page.get_by_role("region", name="Now", exact=True)).to_have_count(0)
        else:
            self.expect_figures(figures)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def can_approve(self, kind=""):
        runs = self.box.listed("runs")
        return runs and any(
            (each["run_id"], each["state"]) == (runs[0]["id"], "proposed")
            and each["title"].startswith(kind)
            for each in self.box.listed("decisions")
        )


class Rescue(DeskWalk):
    scenario = "rescue"
    acts = ("run", "cancel", "approve", "surprise", "rewind", "reset", "reload")

    def dataset(self, teacher):
        return "kotka"

    def run(self):
        self.tab("Drills")
        drill = self.random.choice(["Stale writer", "Intruder", "Silence"])
        return self.starting(self.device.button(re.compile(f"^{drill}")).click)

    def approve(self):
        if self.can_approve("Reassign"):
            self.tab("Decisions")
            self.changing(self.device.button(re.compile("^Reassign ")).first.click)

    def surprise(self):
        word = {"team": "XSA11", "worksite": "C-5", "message": str(len(self.done)), "live": 2}
        self.lesson.post("surprises", {"tool": "report", "arguments": word})

    def check(self):
        board = self.box.tool("board")["data"]
        waiting, tally = len(board["queue"] + board["alerts"]), board["tally"]
        self.expect_present(
            {
                "reports kept so far": tally["reports"],
                "status changes refused": sum(tally["refused"].values()),
                "waiting for a person": waiting,
            }
        )
        picture = self.page.locator("#picture")
        expect(picture).to_contain_text(clock(board["clock"]["minute"]))
        calls = picture.get_by_role("button", name=re.compile("decisions? wait"))
        expect(calls).to_have_text([re.compile(rf"^{waiting} ")] if waiting else [])


class Precedent(DeskWalk):
    scenario = "precedent"
    acts = Rescue.acts

    def dataset(self, teacher):
        return HASHING

    def run(self):
        self.tab("Proposals")
        propose = re.compile("^(Recall and propose|Propose again)")
        return self.starting(self.device.button(propose).click)

    def approve(self):
        if self.can_approve():
            self.changing(self.device.button(re.compile("^Approve: ")).first.click)

    def surprise(self):
        case = {"flight": "ZZ1", "cause": "weather", "report": FOG, "due": 600, "delay": 120}
        onward = [flight("T1", 660, 0), flight("T2", 1200, 9)]
        case |= {"passengers": 9, "parties": [{"size": 2, "booked": "T1"}], "flights": onward}
        self.lesson.post("surprises", {"tool": "open_case", "arguments": case})

    def check(self):
        desk = self.box.tool("desk")["data"]
        gaps = {each["id"]: each["unhandled"] for each in desk["queue"]}
        self.expect_present(
            {"cases open": desk["open"], "passengers unhandled": sum(gaps.values())}
        )
        heading = self.page.get_by_role("region", name="The case").locator("header").first
        expect(heading).to_contain_text(
            re.compile(
                "|".join(
                    rf"{name} · .*{f'Gap: {gap} of' if gap else 'No gap'}"
                    for name, gap in gaps.items()
                )
            )
        )


def test_rescue(site, desktop):
    Rescue(site, desktop, seed=1).go(rounds=2)


def test_precedent(site, desktop):
    Precedent(site, desktop, seed=1).go(rounds=2)


def test_transit(site, desktop):
    walk = Transit(site, desktop, seed=1)
    walk.do("run", "approve", "take_back", "retest", "cancel", "take_back")
    walk.go(rounds=2)


def test_airline(site, desktop):
    walk = Airline(site, desktop, seed=1)
    walk.do("run", "approve", "retest", "take_back", "retest")
    walk.go(rounds=2)


def test_a_lost_reply_and_a_double_click_each_write_once(desktop):
    page, box = desktop.page, desktop.open_room()
    desktop.allow("ERR_FAILED")
    keys = []

    def lose_the_first_reply(route):
        keys.append(route.request.headers["idempotency-key"])
        response = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=response)

    box.tool("close_stretch", QUIET_STRETCH)
    page.route("**/reset", lose_the_first_reply)
    desktop.button("Reset").click()
    desktop.button("Reset sandbox").click()
    desktop.sees("No connection")
    revision = box.get()["revision"]
    desktop.confirm("Reset sandbox")
    assert (box.get()["revision"], len(keys), len(set(keys))) == (revision, 2, 1)

    desktop.button("Reset").click()
    desktop.button("Reset sandbox").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (box.get()["revision"], len(set(keys))) == (revision + 1, 2)


def test_a_plan_and_a_form_outlast_escape_and_a_reload_and_an_edit_is_untested(site, desktop):
    walk, page = Airline(site, desktop, seed=2), desktop.page
    walk.do("run")

    def add(flight):
        field = page.get_by_role("combobox", name="Flight", exact=True)
        field.fill(flight)
        field.blur()
        desktop.button("Add").click()
        return field

    desktop.button("Build a plan").click()
    field = add("Z9")
    desktop.sees("There is no flight “Z9”")
    page.keyboard.press("Escape")
    page.reload()
    desktop.button("Build a plan").click()
    expect(field).to_have_value("Z9")
    add("b3")
    desktop.button("Add an action").click()
    add("b4")
    page.reload()
    expect(page.get_by_role("list", name="Your actions")).to_contain_text("Cancel B3Cancel B4")

    desktop.button("Verify my plan").click()
    approve = desktop.button(re.compile("Approve plan"))
    desktop.sees("Your plan of 2 actions")
    expect(approve).to_be_visible()
    desktop.button("Remove: Cancel B4").click()
    desktop.sees("Your plan has changes that are untested")
    expect(approve).to_have_count(0)


def test_at_1366_by_768_the_picture_the_steps_and_approve_are_in_view(new_device):
    laptop = new_device(viewport={"width": 1366, "height": 768})
    page = laptop.page
    laptop.open_finished_run()
    for part in (
        page.locator("#picture"),
        page.locator("#step-5"),
        laptop.button("Approve plan 1"),
    ):
        expect(part).to_be_in_viewport(ratio=1)

    laptop.button("Draw a shuttle").click()
    form = page.get_by_role("region", name="Draw a shuttle").bounding_box()
    first_plan = page.get_by_role("radio", name=re.compile("Plan 1 ")).bounding_box()
    assert form["y"] + form["height"] < first_plan["y"]
    laptop.type_stretch("8 Av (L)", "Tottenville")
    laptop.button("Test it on a fork").click()
    laptop.sees("a shuttle spans 2,000 m at most")
    laptop.type_stretch("Arthur Kill", "Richmond Valley")
    laptop.fill("Buses an hour", "119")
    laptop.button("Test it on a fork").click()
    own = page.get_by_role("radio", name=re.compile("yours"))
    expect(own).to_be_checked()
    expect(own).to_be_in_viewport()


def test_a_run_that_has_ended_when_its_start_is_answered_moves_the_room_on(site, desktop):
    walk = Rescue(site, desktop, seed=1)

    def answer_when_it_has_ended(route):
        if route.request.method != "POST":
            return route.continue_()
        started = route.fetch()
        return route.fulfill(response=started, json=walk.box.visitor.ended(started.json()["id"]))

    desktop.page.route("**/runs", answer_when_it_has_ended)
    walk.do("run")
    assert walk.box.get()["events"]


def test_a_run_that_ends_while_the_room_loads_moves_the_room_on(site, desktop):
    held = []
    desktop.page.route("**/runs?*", lambda route: held.append(route), times=1)
    walk = Rescue(site, desktop, seed=1)
    minute = walk.box.tool("board")["data"]["clock"]["minute"]
    expect(desktop.page.locator("#picture")).to_contain_text(clock(minute))
    request = desktop.first_held(held)
    walk.box.run()
    assert walk.box.get()["events"]
    request.continue_()
    walk.settle()
    walk.check()
