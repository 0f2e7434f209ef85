import json
import math

from support.stack import PLUGINS, manage


def test_bench_gives_the_figures_of_the_parts_asked_for(monkeypatch):
    """These two parts share one site. Each of the others would start more."""
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS))
    done = manage("bench", "toy", "--only", "run", "--only", "log", "--scale", "0.004", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert "cores" in report["machine"]
    figures = {figure["name"]: figure for figure in report["scenarios"]["toy"]}
    assert list(figures) == [
        "First serve to ready",
        "Click to first step, median",
        "The same for a new visitor, median",
        "Tools 1 to 3, median",
        "Whole run, median",
        "Whole run, slowest",
        "Plans tested on forks",
        "The oracle, same run",
        "Engine memory a sandbox with its run, allocated",
        "Wake with no events, median",
        "Wake with 1 events, median",
        "Rebuild 2 events, median",
        "Replay at 2 events, each",
        "Rebuild 20 events, median",
        "Replay at 20 events, each",
        "An event's cost in the long log over the short",
    ]
    for figure in figures.values():
        assert math.isfinite(figure["value"])
        assert (figure["target"] is None) == (figure["met"] is None)
    plans = figures["Plans tested on forks"]
    assert plans["met"] == (plans["value"] >= 5)
