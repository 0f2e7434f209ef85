"""Using a scenario's room at random, and holding what it shows against fresh reads of the API."""

import re
from random import Random

from playwright.sync_api import expect

from support.api import ENDED, ok
from support.people import Lesson, signed_in
from support.stack import wait_for
from support.uploads import imported

COMMON = ("run", "cancel", "approve", "take_back", "surprise", "rewind", "reset", "reload")


class Walk:
    """A learner in a class. A scenario's subclass has its own acts, and `check`."""

    scenario: str
    acts = COMMON

    def __init__(self, site, device, seed):
        self.device, self.page, self.random = device, device.page, Random(seed)
        teacher = signed_in(site, "instructor")
        self.lesson = Lesson(
            teacher, [{"scenario": self.scenario, "dataset": self.dataset(teacher)}]
        )
        self.box = self.lesson.join()
        device.become(self.box.visitor)
        self.page.goto(self.box.path)
        self.done = []

    def upload(self, teacher, files, **options):
        return imported(teacher, files=files, scenario=self.scenario, options=options)["name"]

    def go(self, rounds):
        """Each round has every act once, in an order of its own. Half follow a run."""
        for _ in range(rounds):
            for act in self.random.sample(self.acts, len(self.acts)):
                self.do(*(["run"] if self.random.random() < 0.5 and act != "run" else []), act)

    def do(self, *acts):
        for act in acts:
            self.done.append(act)
            try:
                getattr(self, act)()
                self.settle()
                self.check()
            except BaseException as error:
                error.add_note(f"After: {', '.join(self.done)}")
                raise

    def settle(self):
        wait_for(lambda: all(run["state"] in ENDED for run in self.box.listed("runs")), "the run")
        expect(self.device.button("Cancel run")).to_have_count(0)
        expect(self.slider).to_have_attribute("max", str(self.box.get()["events"]))

    @property
    def slider(self):
        return self.page.get_by_role("slider", name="Timeline", include_hidden=True)

    def starting(self, press):
        """Gives the id of the run that `press` starts."""
        with self.page.expect_response(
            lambda it: it.request.method == "POST" and it.url.endswith("/runs")
        ) as started:
            press()
        return started.value.json()["id"]

    def changing(self, press):
        before = self.box.get()["revision"]
        press()
        wait_for(lambda: self.box.get()["revision"] > before, "the change")

    def cancel(self):
        ok(self.box.visitor.post(f"/runs/{self.run()}/cancel"))

    def rewind(self):
        if events := self.box.get()["events"]:
            self.slider.fill(str(self.random.randrange(events)))
            self.changing(self.device.button("Continue from here").click)

    def reset(self):
        self.device.button("Reset").click()
        self.changing(lambda: self.device.confirm("Reset sandbox"))

    def reload(self):
        self.page.reload()

    def expect_figures(self, wanted):
        """By label. No other headline figure may be on the screen if there are none."""
        figures = self.page.get_by_role("list", name="Headline figures").get_by_role("button")
        for label, value in wanted.items():
            expect(figures.filter(has_text=label)).to_have_text(re.compile(rf"^{value:,}\b(?!,)"))
        if not wanted:
            expect(figures).to_have_count(0)


class PlanWalk(Walk):
    """A room whose runs end in plans to compare."""

    acts = (*COMMON, "retest")

    def open_decisions(self):
        return [each for each in self.box.listed("decisions") if each["state"] == "proposed"]

    def approve(self):
        runs = self.box.listed("runs")
        if any(each["run_id"] == runs[0]["id"] for each in self.open_decisions()):
            self.changing(self.device.button(re.compile("Approve plan")).click)
            self.device.sees("You approved plan")

    def retest(self):
        if (button := self.device.button("Test them again")).count():
            digest = self.box.get()["digest"]
            assert self.box.visitor.ended(self.starting(button.click))["state"] == "finished"
            assert self.box.get()["digest"] == digest

    def check(self):
        events = self.box.listed("events")
        if not (events and events[-1]["statement"].endswith(".adopt_plan")):
            expect(self.page.get_by_text("You approved plan")).to_have_count(0)
        if not self.open_decisions():
            expect(self.device.button(re.compile("Approve plan"))).to_have_count(0)
