import pytest

from forkyard.sandboxes.operations import delete_sandbox
from scenarios.airline.datasets import EXAMPLE_AIR
from scenarios.airline.oracle import AirlineOracle
from support.airlines import BTS, SHUTTLE, Built


@pytest.fixture(scope="package")
def oracle():
    return AirlineOracle(EXAMPLE_AIR.path)


@pytest.fixture
def example_air(local):
    box = local.open("airline")
    yield box
    delete_sandbox(box.caller, box.id)


@pytest.fixture
def save(tmp_path):
    def saved(content):
        path = tmp_path / "flights"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


@pytest.fixture
def build(save):
    return lambda content, **options: Built(save(content), **options)


@pytest.fixture
def open_airline(open_import, save):
    def open_(content, **options):
        return open_import("airline", {"flights": save(content)}, **options)

    return open_


@pytest.fixture
def shuttle(open_airline):
    """It has one spare, S1, and one reserve crew, R1, both at ORD."""
    return open_airline(SHUTTLE, spares=1, reserves=1)


@pytest.fixture
def bts():
    if not BTS.exists():
        pytest.skip("BTS's flights are not beside the checkout, in shared/data.")
    return BTS
