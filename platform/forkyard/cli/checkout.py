"""What only a checkout has: tests, and a frontend that is still to be built."""

import os
from pathlib import Path

from forkyard.engines.frontend import Frontend
from forkyard.settings.config import load_config
from forkyard.terminal import report

ROOT = Path(__file__).resolve().parents[3]


def is_checkout() -> bool:
    return (ROOT / "manage.py").is_file() and (ROOT / "tests").is_dir()


def frontend() -> Frontend:
    return Frontend(ROOT, load_config(), report)


def build_site() -> None:
    """Under `./run`, build the frontend if it is stale. Plain manage.py leaves it as it is."""
    if os.environ.pop("RUN_BUILDS_FRONTEND", None) and is_checkout():
        frontend().build()
