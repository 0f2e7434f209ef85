from functools import partial

import pytest

from forkyard.sandboxes.operations import delete_sandbox
from scenarios.transit.datasets import NYC
from scenarios.transit.oracle import TransitOracle
from support.feeds import Built, saved, town


@pytest.fixture(scope="package")
def oracle():
    return TransitOracle(NYC.path)


@pytest.fixture(scope="package")
def nyc(oracle):
    return oracle.dataset


@pytest.fixture
def subway(local):
    """A fresh sandbox of New York."""
    box = local.open("transit")
    yield box
    delete_sandbox(box.caller, box.id)


@pytest.fixture
def build(tmp_path):
    """Imports the example town, or another feed, with no engine."""

    def built(gtfs=None, options=None, **files):
        return Built(tmp_path, saved(tmp_path, gtfs=gtfs or town(), **files), **options or {})

    return built


@pytest.fixture
def open_city(open_import):
    return partial(open_import, "transit")
