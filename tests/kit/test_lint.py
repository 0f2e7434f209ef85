"""Every write of every installed scenario keeps the rules of the log, and the lint can tell."""

import re

import pytest

from forkyard.contract.lint import faults
from forkyard.core.catalog import Catalog
from forkyard.kit import Write
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds import log
from support.local import toy_scenario

WRITES = [(scenario, write) for scenario in Catalog.installed() for write in scenario.writes]
ANCHOR = "MATCH (t:Tank {id: $tank})"
ENDING = "RETURN {litres: t.litres} AS result"


@pytest.mark.parametrize(("scenario", "write"), WRITES, ids=[write.name for _, write in WRITES])
def test_a_write_is_anchored_takes_the_time_once_and_appends_one_event(local, scenario, write):
    assert faults(write, local.services.template(scenario, None).graph) == []
    assert write.statement.cypher.count("timestamp()") == 1
    assert len(re.findall(r"CREATE \(\w+:_Event", write.statement.cypher)) == 1


@pytest.mark.parametrize(
    ("cypher", "fault"),
    [
        (f"MATCH (t:Tank {{litres: $litres}}) SET t.x = 1 {ENDING}", "scans for (t:Tank)"),
        (f"MATCH (t {{id: $tank}}) SET t.x = 1 {ENDING}", "scans for (t)"),
        (f"{ANCHOR} MERGE (:Pipe {{id: seq}}) {ENDING}", "scans for"),
        (f"{ANCHOR} SET t.x = TIMESTAMP( ) {ENDING}", "reads the clock"),
        (f"{ANCHOR} SET t.x = localdatetime() {ENDING}", "reads the clock"),
        (f"{ANCHOR} SET t.x = rand() {ENDING}", "random"),
        (f"{ANCHOR} SET t.x = randomUUID() {ENDING}", "random"),
        (f"{ANCHOR} SET t.x = id(t) {ENDING}", "internal id"),
        (f"{ANCHOR} CREATE (:_Event) {ENDING}", "touches the log"),
        (f"{ANCHOR} SET t.x = $colour {ENDING}", "$colour"),
        (f"{ANCHOR} SET t.x = 1 RETURN t.x", "doesn't end in"),
    ],
)
def test_the_lint_catches_each_broken_rule(toy, cypher, fault):
    (found,) = faults(Write("bad", toy_scenario().Pour, cypher), toy.services.templates()[0].graph)
    assert fault in found


def test_the_lint_is_not_misled_by_comments_or_text(toy):
    cypher = f"{ANCHOR} // not rand()\nSET t.x = 'timestamp()', t.y = now {ENDING}"
    assert (
        faults(Write("good", toy_scenario().Pour, cypher), toy.services.templates()[0].graph) == []
    )


def test_a_write_whose_cypher_gives_many_rows_still_appends_one_event(toy):
    box, model = toy.open(), toy_scenario().Which
    write = Write("many", model, "UNWIND range(1, 5) AS n CREATE (:Pipe) RETURN {n: n} AS result")
    sandbox = box.enter()
    log.append(
        sandbox.graph,
        write,
        model(tank="x"),
        idempotency=IdempotencyKey.of(None),
        actor="",
        config=toy.store.config,
    )
    assert [event.seq for event in box.events()] == [1]
