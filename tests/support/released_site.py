"""A small site of example data, kept as a backup so that later versions must still open it.

To add one after a format changes: PYTHONPATH=tests python -m support.released_site NAME
"""

import json
import sys
import tempfile
from pathlib import Path

from forkyard.access import grants
from forkyard.backups import archive
from forkyard.bundles.operations import share_run
from forkyard.core.caller import Caller
from forkyard.core.catalog import Catalog
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.sandboxes.operations import open_sandbox
from forkyard.storage.store import Store
from support import airlines, districts, feeds, loads
from support.api import ok
from support.local import Inline, LocalBox, toy_scenario
from support.people import Lesson, signed_in
from support.stack import ROOT, TOY_ONLY, Engines, Site
from workers.wiring import HOOKS

FOLDER = ROOT / "tests/released/sites"
_LASTING = "sandbox_idle", "sandbox_max", "grant_idle"
SETTINGS = {f"{name}_seconds": 100 * 365 * 86400 for name in _LASTING} | {"pool_size": 0}


def services_of(config):
    """Every scenario, with none of the bundled datasets loaded."""
    dispatcher, scenarios = Inline(), [*Catalog.installed(), toy_scenario().scenario]
    dispatcher.services = Services(Store.connect(config), Catalog(scenarios), dispatcher, HOOKS)
    return dispatcher.services


def sources(folder):
    cases = ROOT / "scenarios/precedent/datasets"
    district = districts.geojson(districts.houses()), districts.geojson(districts.grid())
    return {
        "transit": (feeds.saved(folder, gtfs=feeds.zipped(feeds.town())), {}),
        "airline": (feeds.saved(folder, flights=airlines.SHUTTLE.encode()), {}),
        "rescue": (districts.saved(folder, buildings=district[0], streets=district[1]), {}),
        "precedent": (
            {name: cases / f"example-{name}.csv" for name in ("cases", "flights")},
            {"embedder": "hashing"},
        ),
    }


def _people(site):
    teacher = signed_in(site, "instructor")
    lesson = Lesson(teacher)
    seated = lesson.join()
    seated.tool("drain", {"tank": "north"})
    ok(seated.post("exercises/empty_two/attempts"))
    admin = signed_in(site, "admin")
    load_test = loads.cancelled(admin, loads.start(admin))["id"]
    return {"email": teacher.email, "class": lesson.id, "load_test": load_test}


def played(services, scenario, files, options, asleep):
    imported = {"owner": None, "replacing": False, "progress": lambda *_: None}
    library.import_dataset(
        services, services.catalog[scenario], "small", files, options, **imported
    )
    caller = Caller(services, grants.new_visitor(services.store))
    box = LocalBox(caller, open_sandbox(caller, scenario, "small")[0].id)
    run = box.run()
    assert run["state"] == "finished", run["reason"]
    if decision_id := run["result"]["decision_id"]:
        box.approve(decision_id)
    kept = {"id": box.id, "digest": box.get()["digest"], "run": run["id"]}
    kept |= {"summaries": [step["answer"]["summary"] for step in run["steps"]]}
    kept |= {
        "share": share_run(caller, run["id"]).token,
        "token": grants.token_for(services.store, caller.grant),
    }
    if asleep:
        assert box.hibernate()
    return kept


if __name__ == "__main__":
    with Engines(**SETTINGS) as engines, tempfile.TemporaryDirectory() as scratch:
        with Site(engines, home=engines.home, **TOY_ONLY) as running:
            facts = _people(running)
        made = services_of(engines.config)
        facts["sandboxes"] = [
            played(made, name, *source, asleep=place % 2)
            for place, (name, source) in enumerate(sources(Path(scratch)).items())
        ]
        archive.write(made.store, FOLDER / f"{sys.argv[1]}.zip")
    (FOLDER / f"{sys.argv[1]}.json").write_text(json.dumps(facts, indent=2) + "\n")
