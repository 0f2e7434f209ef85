"""How the tests run: well away from the user's own settings and data."""

import gc
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from support.stack import Site

pytest_plugins = ["support.fixtures", "support.shared"]

settings.register_profile(
    "forkyard",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("forkyard")

# These say where programs come from, and lead to nobody's data.
KEPT_SETTINGS = {"FORKYARD_CACHE", "FORKYARD_CONDA_CHANNEL", "FORKYARD_CHROMIUM"}

# Files are handed to processes in order. With the short ones last, all finish together.
SLOW_FOLDERS = tuple(
    f"tests/{name}/"
    for name in ("browser", "cli", "loadtests", "proofs", "scenarios", "web", "workers")
)

# For --quick: the cheapest files that reach every layer, on real engines, and the graph-off proof.
QUICK = {
    "agents/test_eval.py",
    "agents/test_grounding.py",
    "agents/test_limits.py",
    "browser/test_console.py",
    "bundles/test_sharing.py",
    "classes/test_joining.py",
    "cli/test_dataset.py",
    "cli/test_run.py",
    "console/test_queries.py",
    "datasets/test_jobs.py",
    "datasets/test_versions.py",
    "engines/test_supervisor.py",
    "graph/test_parameters.py",
    "graph/test_statements.py",
    "history/test_rewind.py",
    "kit/test_declaring.py",
    "kit/test_lint.py",
    "kit/test_tables.py",
    "loadtests/test_pacing.py",
    "proofs/test_graph_off.py",
    "proofs/test_tutorial.py",
    "released/test_bundles.py",
    "released/test_writes.py",
    "runs/test_queue.py",
    "runs/test_tool_execution.py",
    "sandboxes/test_permissions.py",
    "sandboxes/test_swap.py",
    "scenarios/airline/test_cascade.py",
    "scenarios/precedent/test_recall.py",
    "scenarios/rescue/test_clock.py",
    "kit/test_maxflow.py",
    "tenants/test_deadlines.py",
    "upkeep/test_migrations.py",
    "upkeep/test_rounds.py",
    "web/test_runs.py",
    "worlds/test_log.py",
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run only the files in QUICK.")
    parser.addoption("--no-skips", action="store_true", help="Fail the run if any test is skipped.")


def pytest_configure(config):
    for name in list(os.environ):
        if name.upper().startswith("FORKYARD_") and name not in KEPT_SETTINGS:
            del os.environ[name]
    home = os.environ["FORKYARD_HOME"] = tempfile.mkdtemp(prefix="forkyard-test-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    os.environ["DJANGO_SETTINGS_MODULE"] = "forkyard.settings.django"


def pytest_ignore_collect(collection_path, config):
    if config.getoption("--quick") and collection_path.name.startswith("test_"):
        return collection_path.relative_to(config.rootpath / "tests").as_posix() not in QUICK
    return None


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW_FOLDERS))


def pytest_collection_finish():
    # As in the workers: each full collection would walk every imported module and every test.
    gc.freeze()


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):
        return
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --no-skips forbids.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:
        for running in Site.running:
            report.sections.append((f"Logs of the site at {running.url}", running.logs()))
    return report
