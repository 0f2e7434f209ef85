"""A person at a real browser, who objects to console errors and to requests for other origins."""

import re

from playwright.sync_api import expect

from support.api import PASSWORD, Box, Visitor
from support.stack import ROOT, wait_for

BUILT = ROOT / "platform/forkyard/web/site/index.html"
AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
AXE_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
SCREENS = {
    "desktop": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
}
PATIENCE_MS = 60_000
ROOM = re.compile(r"/sandboxes/[^/]+$")
# The shortest of runs: few riders are hit, so the tests that only need some run stay quick.
QUIET_STRETCH = {"routes": ["SI"], "from": "Tottenville", "to": "Arthur Kill"}
QUIET_CLOSURE = "SIR: Tottenville to Arthur Kill"

expect.set_options(timeout=PATIENCE_MS)


class Device:
    """One browser profile, with one tab to begin with."""

    def __init__(self, browser, url, screen="desktop", **options):
        self.url = url
        self.faults = []
        self.sites = [url]
        self._allowed = []
        options = {"reduced_motion": "reduce", **SCREENS[screen], **options}
        self.touch = options.get("has_touch", False)
        self.context = browser.new_context(base_url=url, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("console", self._on_console)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", self._on_request)
        self.page = self.context.new_page()

    def allow(self, *texts):
        """Chromium logs each refused request as an error. Name the ones that a test provokes."""
        self._allowed += texts

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def first_held(self, held):
        """Wait for a route's handler to add to the list, and return what it added."""
        # Playwright calls a route's handler only while it is being asked something.
        wait_for(lambda: self.page.title() and held, "the page's request")
        return held[0]

    def press(self, x, y):
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(x, y)

    @property
    def legend(self):
        return self.page.get_by_role("list", name="Legend")

    @property
    def visitor(self):
        """The same visitor over the API, to check the page against."""
        (cookie,) = [each for each in self.context.cookies() if each["name"] == "forkyard"]
        return Visitor(self.url, cookie["value"])

    @property
    def box(self):
        expect(self.page).to_have_url(ROOM)
        return Box(self.visitor, self.page.url.rpartition("/")[2])

    def sign_in(self, email, password=PASSWORD):
        """On the sign-in page."""
        expect(self.button("Sign in")).to_be_visible()
        self.page.get_by_label("Email").fill(email)
        self.page.get_by_label("Password").fill(password)
        self.button("Sign in").click()

    def become(self, person):
        """Take on a session that was made without the browser."""
        self.context.add_cookies([{"name": "forkyard", "value": person.token, "url": self.url}])
        return person

    def fill(self, label, text):
        self.page.get_by_label(label).filter(visible=True).fill(text)

    def row(self, table, text):
        rows = self.page.get_by_role("table", name=table).get_by_role("row")
        return rows.filter(has_text=text)

    def confirm(self, action):
        """Press a dialog's button, and wait for the dialog to go."""
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_role("button", name=action, exact=True).click()
        expect(dialog).to_have_count(0)

    def open_room(self):
        """An untouched sandbox."""
        self.page.goto("/sandboxes")
        self.button("New transit sandbox").click()
        self.sees("Every line is running")
        expect(self.button("Close it and run")).to_be_visible()
        return self.box

    def open_finished_run(self):
        box = self.open_room()
        run = box.run(QUIET_STRETCH, "closure")
        assert run["state"] == "finished", run["reason"]
        self.page.reload()
        expect(self.button("Approve plan 1")).to_be_visible()
        return box, run

    def type_stretch(self, start, end):
        for label, text in (("From", start), ("To", end)):
            field = self.page.get_by_role("combobox", name=label, exact=True)
            field.fill(text)
            field.blur()

    def download(self, button):
        """The file that a button saves, in the form that `choose` takes."""
        with self.page.expect_download() as saving:
            self.button(button).click()
        name, content = saving.value.suggested_filename, saving.value.path().read_bytes()
        return {"name": name, "mimeType": "application/octet-stream", "buffer": content}

    def choose(self, button, file):
        with self.page.expect_file_chooser() as choosing:
            self.button(button).click()
        choosing.value.set_files(file)

    def check_accessible(self, within="html"):
        """No axe violation in either theme, and nothing wider than the screen."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        # Only colours differ between the themes.
        for scheme, rules in (("dark", COLOUR_RULES), ("light", AXE_RULES)):
            self.page.emulate_media(color_scheme=scheme)
            report = self.page.evaluate(
                "([within, options]) => axe.run(within, options)",
                [within, {"runOnly": rules, "resultTypes": ["violations"], "preload": False}],
            )
            found = [
                (scheme, violation["id"], node["html"][:200], node["failureSummary"])
                for violation in report["violations"]
                for node in violation["nodes"]
            ]
            assert not found, "\n".join(map(str, found))
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"]
        for dialog in self.page.get_by_role("dialog").all():
            assert dialog.evaluate("each => each.scrollWidth - each.clientWidth") == 0

    def _on_console(self, message):
        if message.type == "error" and not any(text in message.text for text in self._allowed):
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        if not request.url.startswith(tuple(f"{site}/" for site in self.sites)):
            self.faults.append(f"A request left for {request.url}")
