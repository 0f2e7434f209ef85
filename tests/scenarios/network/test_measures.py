"""The tools and the headline run, against NetworkX and against worked examples."""

from random import Random

import networkx as nx
import pytest

from forkyard.datasets import library
from forkyard.errors import BadInput
from forkyard.kit import Case, Happened
from forkyard.kit.models import parse
from forkyard.kit.oracle import compare
from forkyard.kit.world import template_reader
from forkyard.runs.tool_execution import grade
from forkyard.sandboxes import pool, usage
from forkyard.studies.exports import export_geojson
from forkyard.worlds import templates
from scenarios.network.analysis import centrality, critical, flows, paths
from scenarios.network.checks.proof import every_measure
from scenarios.network.scenario import scenario
from scenarios.network.tools import picture
from support.rehearsals import rehearsed_and_committed
from support.stack import ROOT

ROADS = ROOT.parent / "shared/data/networks"
# Two triangles, joined by the bridge C to D.
BOW_TIE = {
    "edges": "from,to,cost,capacity\nA,B,1,5\nB,C,1,5\nA,C,3,0.25\nA,C,4,0.5\n"
    "C,D,2,9\nD,E,1,4\nE,F,1,4\nD,F,5,1\n",
    "demand": "from,to,amount\nA,F,10\nA,C,4\n",
}


def disagreements(box, run):
    history = [Happened(event.statement, event.parameters) for event in box.events()]
    with library.source_of(box.caller.services, box.enter().template) as dataset:
        figures = compare(scenario.oracle(dataset), Case("", "", {}, history), run)
    assert len(figures) > 4
    return [each for each in figures if not each.agrees]


def data(box, tool, **arguments):
    return box.tool(tool, {name.rstrip("_"): value for name, value in arguments.items()})["data"]


def test_a_worked_example(open_network):
    box = open_network(BOW_TIE)
    path, flow = (data(box, tool, from_="a", to="F") for tool in ("shortest_path", "max_flow"))
    assert (path["cost"], path["nodes"], path["check"]) == (6, [*"ABCDEF"], "certified")
    assert (flow["max_flow"], len(flow["min_cut"])) == (5, 2)
    assert data(box, "max_flow", from_="A", to="C")["max_flow"] == 5.75
    weak = data(box, "weak_points")
    assert (weak["bridges"], weak["articulation_points"]) == ([["C", "D"]], ["C", "D"])

    box.tool("fail_node", {"node": "B"})
    served = data(box, "demand_served")
    assert (served["served"], served["detoured"], served["extra_cost"]) == (14, 14, 14)
    # Two edges join A and C, so neither is a bridge.
    assert data(box, "weak_points")["bridge_count"] == 1
    box.tool("restore_node", {"node": "B"})
    assert box.get()["digest"] == box.enter().template.digest

    run = box.run()
    result = run["result"]
    assert (result["failed"], result["unserved"], result["cut_off"]) == (["C", "D"], 10, 3)
    assert data(box, "shortest_path", from_="A", to="F")["cost"] is None
    assert disagreements(box, run) == []
    rehearsed, committed = rehearsed_and_committed(box, run)
    assert rehearsed == [committed]
    assert (data(box, "demand_served")["unserved"], data(box, "cut_off")["cut_off"]) == (0, 0)


def test_direction_parallel_edges_and_names(open_network):
    box = open_network({"edges": "from,to,capacity\n1,2,3\n1,2,4\n2,1,5\n2,3,9\n"}, directed=True)
    assert data(box, "shortest_path", from_=3, to=1)["cost"] is None
    assert data(box, "fail_edge", from_=1, to=2, key=2)["changed"] == 1
    assert data(box, "max_flow", from_=1, to=3)["max_flow"] == 3
    assert data(box, "set_capacity", from_=1, to=2, both_ways=False, capacity=0.5)["changed"] == 2
    assert [data(box, "max_flow", from_=a, to=b)["max_flow"] for a, b in ((1, 3), (2, 1))] == [
        0.5,
        5,
    ]
    assert [data(box, "restore_edge", from_=2, to=1)["changed"] for _ in range(2)] == [1, 0]
    assert data(box, "add_edge", from_=3, to=1, cost=7, both_ways=True)["changed"] == 2
    assert data(box, "shortest_path", from_=3, to=1)["cost"] == 7
    assert (
        box.tool("fail_edge", {"from": 3, "to": 2, "both_ways": False})["shape"] == "not_in_graph"
    )
    assert box.tool("fail_node", {"node": "22"})["data"]["suggestions"][0]["value"] == "2"


@pytest.mark.parametrize("directed", [False, True])
def test_every_figure_of_random_networks_agrees_with_networkx(
    local, open_network, monkeypatch, directed
):
    random = Random(directed)
    rows = (
        f"n{random.randrange(24)},n{random.randrange(24)},{random.choice([0, 0.1, 0.2, 0.3, 2.5])},"
        f"{random.choice([0, 1e-4, 1 / 3, 7, 25900.20064])}\n"
        for _ in range(70 if directed else 40)
    )
    box = open_network({"edges": "from,to,cost,capacity\n" + "".join(rows)}, directed=directed)
    for seed in range(12):
        monkeypatch.setattr(flows, "MAX_DIRECT_ARCS", 1000 * (seed % 2))
        trial = every_measure(template_reader(local.store, box.enter().template), str(seed))
        assert [each for each in trial.figures if not each.agrees] == []
    box.tool("cypher", {"cypher": "MATCH (n {id: 'n3'}) DELETE n"})
    box.tool(
        "cypher",
        {
            "cypher": "MATCH (a {id: 'n1'}), (b {id: 'n2'}) "
            "CREATE (a)-[:R {cost: 0.5}]->()-[:R]->(b)"
        },
    )
    for arguments in {}, {"element": "node"}, {}:
        run = box.run("failure", arguments)
        assert disagreements(box, run) == []
        if decision := run["result"]["decision_id"]:
            box.approve(decision)


def test_the_oracle_notices_a_wrong_figure(backbone):
    run = backbone.run()
    assert disagreements(backbone, run) == []
    assert all(plan["unserved"] < run["result"]["unserved"] for plan in run["result"]["plans"])
    run["steps"][-1]["answer"]["data"]["extra_cost"] += 0.01
    assert len(disagreements(backbone, run)) == 1


def test_a_wrong_path_from_the_engine_is_repaired(open_network, monkeypatch):
    box = open_network(BOW_TIE)
    for wrong in [], [2], [0], [1, 0]:
        monkeypatch.setattr(paths, "_ask_engine", lambda *_, edges=wrong: edges)
        path = data(box, "shortest_path", from_="A", to="C")
        assert (path["cost"], path["nodes"], path["check"]) == (2, [*"ABC"], "repaired")


def test_a_large_network_is_screened_estimated_and_drawn_in_part(open_network, monkeypatch):
    graph = nx.barabasi_albert_graph(150, 2, seed=1)
    graph.add_edges_from([(0, 150), *((150, leaf) for leaf in range(151, 156))])
    box = open_network({"edges": "from,to\n" + "".join(f"{a},{b}\n" for a, b in graph.edges)})
    monkeypatch.setattr(critical, "MAX_WORK", 10**7)
    whole = {element: data(box, "most_critical", element=element) for element in ("link", "node")}
    monkeypatch.setattr(critical, "MAX_WORK", 100_000)
    for element, full in whole.items():
        screened = data(box, "most_critical", element=element)
        assert screened["tested"] < 10 < screened["of"] == full["tested"]
        assert screened["ranking"][0] == full["ranking"][0]

    exact = data(box, "centrality", measure="betweenness", most=3)
    monkeypatch.setattr(centrality, "MAX_EXACT_WORK", 0)
    estimate = data(box, "centrality", measure="betweenness", most=1)
    assert (exact["estimated"], estimate["estimated"]) == (False, True)
    assert estimate["ranking"][0]["score"] == pytest.approx(exact["ranking"][0]["score"], rel=0.3)

    monkeypatch.setattr(picture, "MAX_DRAWN_NODES", 7)
    drawn = data(box, "graph", around="153")
    assert {node["id"] for node in drawn["nodes"]} == {"0", *map(str, range(150, 156))}
    assert (drawn["node_count"], len(drawn["edges"])) == (156, 6)


def test_a_cost_that_a_query_spoilt_is_refused_by_name_and_an_empty_graph_still_answers(backbone):
    backbone.tool(
        "cypher", {"cypher": "MATCH ({id: 'Venlo'})-[r]-({id: 'Heerlen'}) SET r.cost = -1"}
    )
    with pytest.raises(BadInput, match=r"The cost of Venlo.Heerlen is not a number from 0"):
        backbone.tool("demand_served")
    assert data(backbone, "graph")["edge_count"] == 68
    backbone.tool("cypher", {"cypher": "MATCH (n) DETACH DELETE n"})
    assert (data(backbone, "demand_served")["served"], data(backbone, "cut_off")["parts"]) == (0, 0)
    assert (data(backbone, "graph")["nodes"], data(backbone, "weak_points")["bridges"]) == ([], [])
    assert {backbone.tool(name)["shape"] for name in ("most_critical", "centrality")} == {
        "not_in_graph"
    }
    assert backbone.run("review", {})["result"]["plans"] == []


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("exercise", scenario.exercises, ids=lambda each: each.id)
def test_each_exercise_works_on_an_imported_network(local, open_network, exercise, directed):
    box, response = open_network(BOW_TIE, directed=directed), parse(exercise.response, {})
    assert grade(local.services, box.enter(), exercise, response).score == 0
    exercise.solution(box)
    assert grade(local.services, box.enter(), exercise, response).reasons == []


def test_a_large_graph_has_a_smaller_pool_and_counts_toward_its_owners_bytes(
    local, open_network, monkeypatch
):
    def stored(box):
        return usage.stored_bytes(local.store, usage.QuotaScope.of(box.enter())).owner

    small = open_network(BOW_TIE)
    assert pool.usual_size(20, small.enter().template) == 20
    monkeypatch.setattr(templates.Template, "large_bytes", 8 * 2**20)
    large = open_network(BOW_TIE)
    assert stored(large) - stored(small) == 8 * 2**20
    assert [pool.usual_size(size, large.enter().template) for size in (20, 0)] == [2, 0]


def test_geojson_has_the_cities_and_a_layout_has_none(backbone, open_network):
    features = export_geojson(backbone.caller, backbone.id).features
    assert (len(features), features[0].geometry.coordinates) == (118, (4.75, 52.63))
    box = open_network(BOW_TIE)
    with pytest.raises(BadInput, match="no longitudes"):
        export_geojson(box.caller, box.id)


@pytest.mark.parametrize(
    ("name", "ends", "expected"),
    [
        ("sioux-falls", (1, 20), ["geographic", 24, 76, 28_361.654118, 22, 0, 0]),
        ("chicago", (500, 800), ["planar", 933, 2950, 5500, 62.9, 402, 404]),
    ],
)
def test_real_roads_give_networkxs_answers(open_import, name, ends, expected):
    if not ROADS.exists():
        pytest.skip("The road networks are not beside the checkout, in shared/data.")
    files = {
        file: ROADS / f"{name}-{part}.csv"
        for file, part in (("edges", "links"), ("nodes", "nodes"), ("demand", "demand"))
    }
    box = open_import(
        "network", {f: path for f, path in files.items() if path.exists()}, directed=True
    )
    drawn, weak, pair = (
        data(box, "graph"),
        data(box, "weak_points"),
        {"from_": ends[0], "to": ends[1]},
    )
    assert [
        *(drawn["positions"], drawn["node_count"], drawn["edge_count"]),
        *(data(box, "max_flow", **pair)["max_flow"], data(box, "shortest_path", **pair)["cost"]),
        *(weak["articulation_point_count"], weak["bridge_count"]),
    ] == expected
    run = box.run()
    assert (disagreements(box, run), bool(run["result"]["decision_id"])) == ([], True)
