"""Accounts, the registry, logs, bundles and datasets, as each format stored them, open whole.

Each backup in sites/ is of example data, and its key and tokens belong to no real site. Add files
there, as support/released_site.py says. Never replace one.
"""

import json

import pytest

from forkyard.access import grants
from forkyard.backups import archive
from forkyard.backups.manifest import read_manifest
from forkyard.bundles import operations, snapshots
from forkyard.bundles.operations import import_sandbox
from forkyard.core.caller import Caller
from forkyard.datasets import library
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.loadtests import reports
from forkyard.runs.operations import get_run
from support.api import PASSWORD
from support.local import LocalBox
from support.released_site import FOLDER, SETTINGS, services_of
from support.stack import Engines
from tenants.accounts import accounts
from tenants.classes import grades


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def test_a_released_site_opens_whole(path):
    manifest, facts = read_manifest(path), json.loads(path.with_suffix(".json").read_text())
    with Engines(**SETTINGS, secret_key=manifest.secret_key) as engines:
        services = services_of(engines.config)
        archive.load(services.store, path, manifest)
        services.store.prepare()

        assert accounts.authenticate(engines.config, facts["email"], PASSWORD).role == "instructor"
        (seat,) = grades.named_board(services, facts["class"]).seats
        assert (seat.name, seat.score) == ("Learner A", 4)
        assert reports.report(services.store, facts["load_test"]).state == "cancelled"
        assert len(facts["sandboxes"]) >= 4
        for kept in facts["sandboxes"]:
            caller = Caller(services, grants.authenticate(services.store, kept["token"]))
            box = LocalBox(caller, kept["id"])
            assert rebuild_sandbox(caller, box.id).digest_after == kept["digest"]
            shared = snapshots.view(
                services, operations.shared_bundle(services.store, kept["share"])
            ).run
            for run in (get_run(caller, kept["run"]), shared):
                assert [step.answer.summary for step in run.steps] == kept["summaries"]

            template = box.enter().template
            with library.source_of(services, template) as dataset:
                assert services.catalog[template.scenario].blueprint(dataset).world.loads
            assert import_sandbox(caller, box.export()).digest == kept["digest"]
            box.reset()
            assert box.run()["state"] == "finished"
