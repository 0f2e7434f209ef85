"""Plans, algorithms, shared graphs, and where a mistake is."""

import pytest

from forkyard.console.operations import get_sandbox_schema, query_sandbox
from forkyard.errors import BadInput
from forkyard.sandboxes.operations import delete_sandbox


@pytest.fixture(scope="module")
def box(local):
    opened = local.open("transit")
    yield opened
    delete_sandbox(opened.caller, opened.id)


def ask(box, cypher, **more):
    return query_sandbox(box.caller, box.id, {"cypher": cypher, **more})


def test_explain_gives_a_tree_and_runs_nothing_and_profile_counts_every_row(box):
    plan = ask(box, "// first\nexplain MATCH (s:Station) DELETE s").data.plan
    assert [(each.depth, each.name, each.rows) for each in plan] == [
        (0, "Delete", None),
        (1, "Node By Label Scan", None),
    ]
    assert plan[1].detail == "(s:Station)"
    profiled = ask(
        box, "PROFILE UNWIND range(1, 3000) AS n WITH n WHERE n % 2 = 0 RETURN n"
    ).data.plan
    assert (profiled[0].rows, profiled[-1].name, profiled[-1].rows) == (1500, "Unwind", 3000)


def test_an_algorithm_runs_and_one_that_never_ends_is_stopped(local, box):
    ranked = ask(box, "CALL algo.pageRank('Station', null) YIELD score RETURN count(score)")
    assert ranked.data.rows == ask(box, "MATCH (s:Station) RETURN count(s)").data.rows
    endless = (
        "MATCH (s:Station) WITH s LIMIT 1 CALL algo.SSpaths({sourceNode: s, relDirection: 'both', "
        "maxLen: 400, pathCount: 2000000000}) YIELD path RETURN count(path)"
    )
    other = local.configured(console_seconds=1).open("transit")
    with pytest.raises(BadInput) as refused:
        ask(other, endless)
    assert refused.value.code in ("query_too_slow", "query_too_heavy")
    delete_sandbox(other.caller, other.id)


def test_a_shared_graph_can_be_chosen(box):
    assert get_sandbox_schema(box.caller, box.id).graphs == ["sandbox", "demand"]
    (kind, *_) = get_sandbox_schema(box.caller, box.id, "demand").labels
    answer = ask(box, f"MATCH (n:{kind.name}) RETURN count(n)", graph="demand")
    assert (answer.data.rows, answer.queries[0].graph) == ([[kind.count]], "demand")
    with pytest.raises(BadInput, match="Choose from: sandbox, demand"):
        ask(box, "RETURN 1", graph="registry")


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (n)\nRET^RN n",
        "  \n RETURN 'é🚇' AS a, ^)",
        "EXPLAIN\n  MATCH (n) RETURN n n^",
        "CYPHER code='é' MATCH (n) RETURN ^)",
        "MATCH (name) RETURN name.am, ^am",
        "RETURN ^shortest(1)",
    ],
)
def test_a_mistake_has_its_place(box, cypher):
    with pytest.raises(BadInput) as refused:
        ask(box, cypher.replace("^", ""))
    assert refused.value.extra == {"offset": cypher.index("^")}
