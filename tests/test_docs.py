"""The manual keeps up with the product."""

import re
import subprocess
import sys

from forkyard.cli.main import COMMANDS
from support.routes import api_routes
from support.stack import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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
