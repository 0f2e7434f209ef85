"""Fixtures that the tests of several layers share."""

import secrets

import pytest

from forkyard.datasets import library
from forkyard.sandboxes.operations import delete_sandbox
from support.api import Visitor
from support.local import Local, toy_scenario
from support.model_server import ModelServer
from support.people import Lesson, signed_in


@pytest.fixture
def open_import(local):
    """Imports files as the operator does, and opens a sandbox of them."""
    opened = []

    def open_(scenario, files, **options):
        name = secrets.token_hex(6)
        template = library.import_dataset(
            local.services,
            local.services.catalog[scenario],
            name,
            files,
            options,
            owner=None,
            replacing=False,
            progress=lambda *_: None,
        )
        opened.append((template, local.open(scenario, name)))
        return opened[-1][1]

    yield open_
    for template, box in opened:
        delete_sandbox(box.caller, box.id)
        library.remove(local.services, template)


@pytest.fixture
def toy(engines):
    """An installation of the toy scenario for this test alone, in this process."""
    namespace = f"toy{secrets.token_hex(4)}"
    services = Local(engines.config, [toy_scenario().scenario], namespace=namespace, pool_size=2)
    yield services
    for name in services.store.server.names():
        if name.startswith(namespace):
            services.store.server.graph(name).delete()


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def model(model_server):
    """The shared site's language model, which says what it is told to."""
    model_server.will()
    return model_server


@pytest.fixture
def visitor(site):
    return Visitor(site.url)


@pytest.fixture
def outsider(site):
    return Visitor(site.url)


@pytest.fixture
def box(visitor):
    """The visitor's sandbox of the toy scenario."""
    return visitor.open()


@pytest.fixture
def member(site):
    return signed_in(site)


@pytest.fixture
def admin(site):
    return signed_in(site, "admin")


@pytest.fixture
def lesson(site):
    """A class on the toy scenario."""
    return Lesson(signed_in(site, "instructor"))


@pytest.fixture
def email():
    return f"{secrets.token_hex(6)}@example.org"


@pytest.fixture
def gate(tmp_path):
    """A file that a toy what-if waits for. It opens at the test's end if not before."""
    path = tmp_path / "gate"
    yield path
    path.touch()
