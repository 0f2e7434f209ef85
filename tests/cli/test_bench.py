import json
import math
import re
from subprocess import DEVNULL, PIPE, Popen

from forkyard.benchmarks import page
from forkyard.kit.bench import Figure
from support.stack import MANAGE, PLUGINS, clean_environment, manage

PAGE = """\
<!-- bench machine -->
<!-- end -->
Prose stays.
<!-- bench toy run -->
| An earlier run | 1 ms | |
<!-- end -->
<!-- bench toy log -->
<!-- end -->
"""


def test_bench_gives_the_figures_of_a_pages_parts_and_writes_them_there(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS))
    (file := tmp_path / "page.md").write_text(PAGE)
    done = manage("bench", "--page", str(file), "--scale", "0.004", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert "cores" in report["machine"]
    figures = {figure["name"]: figure for figure in report["scenarios"]["toy"]}
    assert list(figures) == [
        "Click to first step, median",
        "The same for a new visitor, median",
        "Tools 1 to 3, median",
        "Whole run, median",
        "Whole run, slowest",
        "Plans tested on forks",
        "Processor time, median",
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
    assert (plans["value"], plans["met"]) == (2, False)

    written = file.read_text()
    assert re.findall(r"^\| (.*?) \|", written.replace("| Work |", ""), re.M) == list(figures)
    assert "| Plans tested on forks | **2** | at least 5 |" in written
    assert f"{report['machine']}, at scale 0.004.\n\n<!-- end -->\nProse" in written


def test_a_page_never_mixes_two_runs(tmp_path):
    (file := tmp_path / "page.md").write_text(PAGE)
    page.write(file, {("toy", "log"): [Figure("Wake", 1234.5, "ms")]}, "Cut short.")
    assert "An earlier run" not in file.read_text()
    assert "Not measured in this run." in file.read_text()
    assert "| Wake | 1,234 ms |" in file.read_text()


def test_a_page_with_an_unknown_table_is_refused_and_left_alone(tmp_path):
    (file := tmp_path / "page.md").write_text(PAGE)
    done = manage("bench", "--page", str(file))
    assert (done.returncode, file.read_text()) == (1, PAGE)
    assert "with known names" in done.stderr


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
