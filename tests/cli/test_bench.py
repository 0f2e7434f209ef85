import json
import math
from subprocess import DEVNULL, PIPE, Popen

from support.stack import MANAGE, PLUGINS, clean_environment, manage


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


def test_a_signal_ends_the_churn_without_waiting_for_its_rounds(tmp_path):
    """At this scale, a churn that went on would report its progress once more."""
    env = clean_environment() | {"PYTHONPATH": str(PLUGINS), "TMPDIR": str(tmp_path)}
    command = [*MANAGE, "bench", "toy", "--only", "churn", "--scale", "0.11"]
    with Popen(command, env=env, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, text=True) as bench:
        assert "0% done\n" in iter(bench.stderr.readline, "")
        bench.terminate()
        figures, reports = bench.communicate()
    assert bench.returncode != 0
    assert figures == ""
    assert "% done" not in reports
    assert list(tmp_path.glob("forkyard-bench-*")) == []
