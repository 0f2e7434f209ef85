"""What the console answers."""

import pytest

from forkyard.console.operations import get_sandbox_schema, query_sandbox
from forkyard.core.catalog import Catalog
from forkyard.errors import BadInput
from forkyard.kit.models import dump
from forkyard.sandboxes.operations import delete_sandbox
from support.api import ok, refusal


def ask(box, cypher):
    return dump(query_sandbox(box.caller, box.id, {"cypher": cypher}))


@pytest.mark.parametrize("scenario", list(Catalog.installed()), ids=lambda each: each.id)
def test_every_example_gives_rows_and_the_schema_counts_what_queries_find(local, scenario):
    box = local.open(scenario.id)
    schema = get_sandbox_schema(box.caller, box.id)
    assert len(schema.examples) >= 4
    for example in schema.examples:
        data = ask(box, example.cypher)["data"]
        assert data["rows"], example.title
        assert None not in data["rows"][0], example.title
        assert not data["cut"], example.title
    counted = ask(
        box,
        "MATCH (n) UNWIND labels(n) AS name RETURN name, count(n) AS count "
        "UNION ALL MATCH ()-[r]->() RETURN type(r) AS name, count(r) AS count",
    )
    described = {each.name: each.count for each in (*schema.labels, *schema.relationships)}
    assert dict(counted["data"]["rows"]) == described
    delete_sandbox(box.caller, box.id)


def test_it_reads_the_callers_own_world_as_it_is_now(box, outsider):
    cypher = "MATCH path = (:Delivery)-[r]->(tank) RETURN path, r, tank"
    assert ok(box.post("query", {"cypher": cypher}))["summary"] == "No rows."
    tank = "north"
    revision = box.tool("pour", {"tank": tank, "litres": 5})["revision"]

    answer = ok(box.post("query", {"cypher": cypher}))
    assert (answer["summary"], answer["revision"]) == ("1 row.", revision)
    assert [(each["cypher"], each["rows"]) for each in answer["queries"]] == [(cypher, 1)]
    ((path, into, node),) = answer["data"]["rows"]
    assert (node["$type"], node["labels"], node["properties"]["id"]) == ("node", ["Tank"], tank)
    assert (into["$type"], into["type"], into["end"]) == ("relationship", "INTO", node["id"])
    assert (path["nodes"][1], path["relationships"]) == (node, [into])

    schema = ok(box.visitor.get(f"{box.path}/schema"))
    assert [label["name"] for label in schema["labels"]] == ["Delivery", "Tank"]
    assert {"name": "litres", "types": ["Integer"]} in schema["labels"][1]["properties"]
    assert schema["relationships"][0]["joins"] == [{"start": "Delivery", "end": "Tank", "count": 1}]
    seen = ok(box.post("query", {"cypher": "MATCH (n) RETURN DISTINCT labels(n)[0]"}))
    assert sorted(seen["data"]["rows"]) == [["Delivery"], ["Tank"]]

    refusal(outsider.post(f"{box.path}/query", {"cypher": cypher}), 404)
    assert ok(outsider.open().post("query", {"cypher": cypher}))["data"]["rows"] == []
    revision = box.reset()["revision"]
    answer = ok(box.post("query", {"cypher": cypher}))
    assert (answer["data"]["rows"], answer["revision"]) == ([], revision)


def test_every_kind_of_value_is_json(box):
    values = {
        "$given": "é\n",
        "null": None,
        "[1, 2.5, {a: false}]": [1, 2.5, {"a": False}],
        "[0.0 / 0, -1.0 / 0]": ["NaN", "-Infinity"],
        "9007199254740993": "9007199254740993",
        "point({latitude: 1.5, longitude: 2})": {"latitude": 1.5, "longitude": 2},
        "vecf32([1, 0.5])": [1, 0.5],
        "date('2020-01-02')": "2020-01-02",
        "localtime('10:20:30')": "10:20:30",
        "localdatetime('2020-01-02T10:20:30')": "2020-01-02T10:20:30",
        "duration({minutes: 2})": "PT120S",
    }
    cypher = f"CYPHER given='é\\n' RETURN {', '.join(values)};"
    assert ok(box.post("query", {"cypher": cypher}))["data"]["rows"] == [list(values.values())]


def test_it_says_when_rows_were_cut_and_why(toy):
    box = toy.configured(console_rows=10, console_bytes=4096).open()

    def cut(count, value="i"):
        answer = ask(box, f"UNWIND range(1, {count}) AS i RETURN i, {value} AS value")
        data = answer["data"]
        assert [row[0] for row in data["rows"]] == list(range(1, len(data["rows"]) + 1))
        assert ("cut" in answer["summary"]) == data["cut"] == bool(data["cut_by"])
        return len(data["rows"]), data["cut_by"]

    assert cut(10) == (10, None)
    assert cut(11) == (10, "rows")
    assert cut(10, repr("x" * 1000)) == (3, "size")
    with pytest.raises(BadInput, match="One row alone is larger"):
        cut(1, repr("x" * 5000))


def test_a_mistake_is_refused_with_its_cause(box):
    mistakes = {
        " ": ("bad_cypher", "Write a query"),
        "MATCH (n)\nRETRN n": ("bad_cypher", "line 2, column 4"),
        "RETURN nobody": ("bad_cypher", "'nobody' not defined"),
        "RETURN $x": ("bad_cypher", "CYPHER name=value"),
        "UNWIND [1, 0] AS x RETURN 1 / x": ("bad_cypher", "Division by zero"),
        "RETURN 1; RETURN 2": ("bad_cypher", "more than one statement"),
        "RETURN '\0'": ("bad_input", "NUL"),
        f"RETURN '{'x' * 10_000}'": ("query_too_long", "10,000"),
    }
    for cypher, (code, cause) in mistakes.items():
        problem = refusal(box.post("query", {"cypher": cypher}), 400)
        assert problem["code"] == code, problem
        assert cause in problem["detail"]
