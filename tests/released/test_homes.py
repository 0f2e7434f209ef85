"""A home that a release left behind is served in place, whole, however long it has been down.

Each home in homes/ is of example data, and its secrets belong to no real site. Add files there, as
support/released_home.py says. Never replace one.
"""

import csv
import json
import tarfile

import pytest

from forkyard.access import grants
from forkyard.console.operations import query_sandbox
from forkyard.core.caller import Caller
from forkyard.graph.indexes import indexes_of
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.runs.operations import get_run
from forkyard.upkeep import rounds
from forkyard.worlds import templates
from support.api import Box, Visitor, ok
from support.local import LocalBox
from support.monitor import watching_copies
from support.released_home import FOLDER
from support.released_site import services_of
from support.stack import TOY_ONLY, Engines, Site


@pytest.fixture(scope="module", params=sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def released(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with tarfile.open(request.param.with_suffix(".tar.xz")) as packed:
        packed.extractall(home)
    with Engines(home, pool_size=1) as engines, Site(engines, home=home, **TOY_ONLY) as site:
        yield site, json.loads(request.param.read_text())


def test_accounts_and_their_sandboxes_open(released):
    site, facts = released
    member = Visitor(site.url)
    member.sign_in(facts["member"]["email"])
    for kept in facts["member_sandboxes"]:
        for person in (member, Visitor(site.url, kept["token"])):
            assert Box(person, kept["id"]).get()["digest"] == kept["digest"]
        assert Box(member, kept["id"]).get()["kept_with"] == "account"
        assert Box(member, kept["id"]).run()["state"] == "finished"


def test_a_class_keeps_its_seats_grades_and_code(released):
    site, facts = released
    teacher, path = (
        Visitor(site.url, facts["instructor"]["token"]),
        f"/classes/{facts['class']['id']}",
    )
    then, now = (
        list(csv.reader(text.splitlines()))
        for text in (facts["grades"], teacher.get(f"{path}/grades.csv").text)
    )
    assert [row[: len(then[0])] for row in now] == then
    for kept in facts["class"]["seats"]:
        assert Box(Visitor(site.url, kept["token"]), kept["id"]).get()["kept_with"] == "class"
        elsewhere = Visitor(site.url)
        ok(elsewhere.post("/seats/recover", {"code": kept["seat"]["code"]}))
        for person in (elsewhere, Visitor(site.url, kept["token"])):
            assert Box(person, kept["id"]).get()["digest"] == kept["digest"]
    joining = {"code": facts["class"]["code"], "display_name": "Learner D"}
    assert ok(Visitor(site.url).post("/classes/join", joining))["sandboxes"]


def test_every_scenario_goes_on_with_no_copy_of_an_indexed_graph(released):
    site, facts = released
    services = services_of(site.config)
    for template in templates.imported(services.store):
        assert indexes_of(template.graph)
        assert indexes_of(template.known_sources[template.graph.name].graph) == []
    sources = set()
    with watching_copies(services.store) as copied:
        for kept in facts["sandboxes"]:
            caller = Caller(services, grants.authenticate(services.store, kept["token"]))
            box = LocalBox(caller, kept["id"])
            assert box.get()["digest"] == kept["digest"]
            assert [step.answer.summary for step in get_run(caller, kept["run"]).steps] == kept[
                "summaries"
            ]
            assert query_sandbox(caller, box.id, {"cypher": "MATCH (n) RETURN count(n)"}).data.rows[
                0
            ][0]
            assert rebuild_sandbox(caller, box.id).digest_after == kept["digest"]
            box.reset()
            assert box.run()["state"] == "finished"
            rounds.reap(services)
            sources.add(box.enter().template.source(services.store).graph.name)
    assert sources == set(copied)
    assert len(sources) == 4
