import json

import pytest

from forkyard.engines.frontend import Frontend, vite_accepts
from forkyard.errors import SetupFailed
from forkyard.settings.config import Config

SITE = "platform/forkyard/web/site"


@pytest.fixture
def checkout(tmp_path):
    """A frontend with no packages, whose build copies one file."""
    folder = tmp_path / "frontend"
    folder.mkdir()
    build = f"mkdir -p ../{SITE} && cp page.html ../{SITE}/index.html"
    (folder / "package.json").write_text(json.dumps({"name": "toy", "scripts": {"build": build}}))
    lock = {"name": "toy", "lockfileVersion": 3, "packages": {"": {"name": "toy"}}}
    (folder / "package-lock.json").write_text(json.dumps(lock))
    (folder / "page.html").write_text("first")
    return tmp_path


def build(checkout):
    reports = []
    Frontend(checkout, Config(), reports.append).build()
    return reports


def test_it_builds_when_content_changes_and_only_then(checkout):
    assert build(checkout) == ["Installing the frontend's packages", "Building the frontend"]
    (checkout / "frontend/page.html").touch()
    assert build(checkout) == []
    (checkout / "frontend/page.html").write_text("second")
    assert build(checkout) == ["Building the frontend"]
    assert (checkout / SITE / "index.html").read_text() == "second"


def test_a_failed_build_is_tried_again(checkout):
    (checkout / "frontend/page.html").unlink()
    for _ in range(2):
        with pytest.raises(SetupFailed, match="`npm run build` failed"):
            build(checkout)


def test_only_the_node_versions_that_vite_runs_on_are_used():
    versions = [
        "",
        "v18.20.4",
        "v20.18.3",
        "v20.19.0",
        "v21.7.3",
        "v22.11.0",
        "v22.12.0",
        "v24.0.0",
    ]
    assert list(filter(vite_accepts, versions)) == ["v20.19.0", "v22.12.0", "v24.0.0"]
