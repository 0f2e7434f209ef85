from types import SimpleNamespace

import numpy as np
import pytest

from scenarios.transit.analysis.confirming import WrongPath, checked_path, confirm
from scenarios.transit.analysis.links import Link
from scenarios.transit.oracle import network, routing

LINKS = {
    number: Link(number, "RUNS", start, end, 100, 0, "X", 10, None)
    for number, (start, end) in enumerate(["ab", "bc", "cd"])
}
ANSWER = {"origin": "a", "destination": "d", "weight": 9, "summed": 9, "links": "[0, 1, 2]"}


def test_a_sound_path_passes():
    assert checked_path(ANSWER, LINKS) == list(LINKS.values())


@pytest.mark.parametrize(
    "fault",
    [
        {"summed": 8},
        {"links": "[0, 2]"},
        {"links": "[0, 1]"},
        {"links": "[1, 2]"},
        {"links": "[0, 7, 2]"},
        {"links": "[]"},
    ],
)
def test_a_path_that_does_not_hold_together_is_refused(fault):
    with pytest.raises(WrongPath):
        checked_path(ANSWER | fault, LINKS)


def test_the_oracle_refuses_a_tie_rather_than_choose(nyc, monkeypatch):
    monkeypatch.setattr(network, "weigh", lambda key, seconds: seconds * 1000 + 1)
    usual = network.Network(nyc, network.Changes())
    with pytest.raises(routing.TiedPaths):
        routing.Searches(usual, usual.open).ways({flow[:2] for flow in nyc.demand.flows[:2000]})


@pytest.mark.parametrize("rows", [[], [ANSWER | {"weight": 8, "summed": 8}]])
def test_an_engine_that_finds_another_path_or_none_fails_the_step(rows):
    assert confirm(SimpleNamespace(read=lambda *_, **__: [ANSWER]), {("a", "d"): 9}, LINKS) == 1
    with pytest.raises(WrongPath):
        confirm(SimpleNamespace(read=lambda *_, **__: rows), {("a", "d"): 9}, LINKS)


@pytest.mark.parametrize("spoil", [lambda d: d + 1, lambda d: d * 2, lambda d: d * 0, np.sqrt])
def test_the_oracle_takes_no_distance_on_trust(nyc, monkeypatch, spoil):
    search = routing.dijkstra
    monkeypatch.setattr(routing, "dijkstra", lambda *given, **named: spoil(search(*given, **named)))
    usual = network.Network(nyc, network.Changes())
    with pytest.raises(routing.WrongDistances):
        routing.Searches(usual, usual.open).seconds(*nyc.demand.flows[0][:2])
