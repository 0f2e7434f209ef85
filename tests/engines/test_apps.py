import socket

import pytest

from forkyard.engines.apps import address, allowed_hosts
from forkyard.settings.config import Config


def test_a_loopback_site_answers_to_loopback_names_alone():
    assert allowed_hosts(Config(), "127.0.0.1") == ("localhost", "127.0.0.1", "[::1]")


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("2001:db8::7", "[2001:db8::7]"),
        ("Yard.Example", "yard.example"),
        ("0.0.0.0", socket.gethostname().lower()),
    ],
)
def test_an_open_site_answers_to_the_names_that_lead_to_it(host, name):
    assert {name, "localhost"} <= set(allowed_hosts(Config(), host))


def test_the_operators_list_stands(monkeypatch):
    monkeypatch.setenv("FORKYARD_ALLOWED_HOSTS", "yard.example")
    assert allowed_hosts(Config(), "0.0.0.0") == ("yard.example",)


def test_the_printed_address_is_one_that_a_browser_can_open():
    assert address("0.0.0.0", 8000) == "http://127.0.0.1:8000"
    assert address("::", 8000) == "http://[::1]:8000"
