import pytest

from scenarios.transit.oracle import TransitOracle
from scenarios.transit.scenario import NYC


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
    box.desk.delete(box.id)
