"""Real flights, from BTS."""

import tomllib
from statistics import correlation

import pytest

from forkyard.datasets import library
from forkyard.kit import Case
from forkyard.kit.oracle import compare
from forkyard.runs.tool_execution import studies
from scenarios.airline.checks.proof import RECORDED
from scenarios.airline.oracle import AirlineOracle
from scenarios.airline.scenario import scenario

FIGURES = "flights", "cancelled", "diverted", "tails"


@pytest.mark.parametrize("day", [1, 2])
def test_a_day_of_wn_loads_runs_and_gives_the_recorded_correlations(local, open_import, bts, day):
    box = open_import("airline", {"flights": bts}, carrier="WN", date=f"2015-01-0{day}")
    template = box.enter().template
    with library.source_of(local.services, template) as dataset:
        oracle = AirlineOracle(dataset.path)

    (study,) = studies(local.services, template)
    recorded = tomllib.loads(RECORDED.read_text())["study"][day]
    assert (study.title, study.rows, study.recorded) == (recorded["title"], recorded["rows"], False)
    turns = [turn for turn in oracle.fresh.published.dataset.turns if turn.carrier == "WN"]
    knock_on = [max(0, t.inbound_delay - max(0, t.ground - t.minimum)) for t in turns]
    by_hand = correlation(knock_on, [turn.late_aircraft for turn in turns])
    assert study.rows[-1][:4] == ["WN", 25, len(turns), round(by_hand, 3)]

    if day == 2:
        record = library.describe(local.services.template(scenario, template.dataset))
        assert [record.figures[key] for key in FIGURES] == [3518, 39, 4, 616]
        tired = record.presets[2].arguments
        run = box.run("contain", tired)
        assert "Fails duty limit (1). Excused" in run["steps"][3]["answer"]["summary"]
        assert run["result"]["decision_id"]
        assert all(each.agrees for each in compare(oracle, Case("", "contain", tired), run))
