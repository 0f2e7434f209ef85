import pytest

from forkyard.sandboxes.operations import delete_sandbox
from scenarios.precedent.datasets import HASHING_DESK
from scenarios.precedent.oracle import PrecedentOracle
from support.precedent import HASHING


@pytest.fixture
def box(local):
    opened = local.open("precedent", HASHING)
    yield opened
    delete_sandbox(opened.caller, opened.id)


@pytest.fixture(scope="module")
def oracle():
    return PrecedentOracle(HASHING_DESK.path)
