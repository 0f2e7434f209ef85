import pytest

from forkyard.sandboxes.operations import delete_sandbox
from scenarios.rescue.datasets import KOTKA
from scenarios.rescue.oracle import RescueOracle
from support.rescue import Exercise


@pytest.fixture(scope="package")
def oracle():
    return RescueOracle(KOTKA.path)


@pytest.fixture
def kotka(local):
    box = local.open("rescue")
    yield Exercise(box.caller, box.id)
    delete_sandbox(box.caller, box.id)
