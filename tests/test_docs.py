"""The manual keeps up with the product."""

import re
import subprocess
import sys

from forkyard.cli.main import COMMANDS
from support.routes import api_routes
from support.stack import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def test_the_settings_page_is_current():
    script = [sys.executable, ROOT / "scripts/settings_doc.py"]
    assert subprocess.check_output(script, text=True) == (ROOT / "docs/settings.md").read_text()


def test_every_command_is_documented():
    assert [name for name in COMMANDS if f"`./run {name}" not in MANUAL] == []


def test_every_route_is_documented(visitor):
    routes = {route for _, route in api_routes(visitor)}
    assert [each for each in routes if not re.search(rf" {re.escape(each)}[` ?]", MANUAL)] == []


def test_every_link_between_pages_leads_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


def test_every_link_to_a_section_finds_its_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    links = [
        (page.parent / target if target else page, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text())
    ]
    assert len(links) > 10
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []


def test_the_map_of_the_code_names_every_package_and_only_paths_that_exist():
    platform = ROOT / "platform/forkyard"
    named = re.findall(r"`([\w/]+/(?:\w+\.py)?)`", (ROOT / "docs/architecture.md").read_text())
    paths = {ROOT / each[1:] if each[0] == "/" else platform / each for each in named}
    assert [path for path in paths if not path.exists()] == []
    packages = {each.parent.name for each in platform.glob("*/__init__.py")}
    assert packages - {each.split("/")[0] for each in named} == set()
