import pytest

from scenarios.precedent.oracle import PrecedentOracle
from scenarios.precedent.scenario import HASHING_DESK
from support.precedent import HASHING


@pytest.fixture
def box(local):
    opened = local.open("precedent", HASHING)
    yield opened
    opened.desk.delete(opened.id)


@pytest.fixture(scope="module")
def oracle():
    return PrecedentOracle(HASHING_DESK.path)
