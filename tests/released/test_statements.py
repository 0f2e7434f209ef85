"""A bundle names its evidence by hash, so a new site must know every released statement."""

import json
from pathlib import Path

import pytest

from forkyard.core.catalog import Catalog
from forkyard.storage.store import hashed

RELEASED = json.loads(Path(__file__).with_name("statements.json").read_text())


@pytest.mark.parametrize("scenario", RELEASED)
def test_every_released_statement_can_still_be_shown(scenario):
    known = {hashed(each.cypher)[:16] for each in Catalog.installed()[scenario].statements}
    gone = [name for key, name in RELEASED[scenario].items() if key not in known]
    assert not gone, f"Keep the released text of {gone} in {scenario}'s queries/retired.py."
