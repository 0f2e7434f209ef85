"""What `eval` asks about the Dutch backbone. The questions are model-written."""

from typing import TYPE_CHECKING, Any

from forkyard.kit import Question, Source

if TYPE_CHECKING:
    from scenarios.network.oracle import NetworkOracle

_ACROSS = {"from": "Amsterdam", "to": "Eindhoven"}
_NORTH_DOWN = [("fail_node", {"node": "Assen"}), ("fail_node", {"node": "Leeuwarden"})]


def _graph(oracle: "NetworkOracle", *failed: str) -> Any:
    graph = oracle.model.working()
    graph.remove_nodes_from(map(oracle.key, failed))
    return graph


def _flow(oracle: "NetworkOracle", *failed: str) -> int:
    return round(oracle.max_flow(_graph(oracle, *failed), *_ACROSS.values()))


def _harm(oracle: "NetworkOracle", figure: str, *failed: str) -> int:
    return round(oracle.harm(_graph(oracle, *failed))[figure])


def _detoured(oracle: "NetworkOracle") -> int:
    graph, ends = _graph(oracle), (oracle.key("Venlo"), oracle.key("Heerlen"))
    graph.remove_edges_from([ends, ends[::-1]])
    return round(oracle.harm(graph)["detoured"])


QUESTIONS: list[Question["NetworkOracle"]] = [
    Question(
        "edges",
        "How many edges does the network have?",
        lambda oracle: len(oracle.model.edges),
        Source("graph", {}, "data.edge_count"),
    ),
    Question(
        "demand",
        "How many units of demand are there in all?",
        lambda oracle: _harm(oracle, "served"),
        Source("demand_served", {}, "data.demand"),
    ),
    Question(
        "degree",
        "How many edges does Zwolle have?",
        lambda oracle: _graph(oracle).out_degree(oracle.key("Zwolle")),
        Source("node", {"node": "Zwolle"}, "data.edges"),
    ),
    Question(
        "flow",
        "What is the most that can flow from Amsterdam to Eindhoven?",
        _flow,
        Source("max_flow", _ACROSS, "data.max_flow"),
    ),
    Question(
        "flow-after",
        "With what has failed, what is the most that can flow from Amsterdam to Eindhoven?",
        lambda oracle: _flow(oracle, "Utrecht"),
        Source("max_flow", _ACROSS, "data.max_flow"),
        [("fail_node", {"node": "Utrecht"})],
    ),
    Question(
        "stranded",
        "How many units of demand have no path now?",
        lambda oracle: _harm(oracle, "unserved", "Assen", "Leeuwarden"),
        Source("demand_served", {}, "data.unserved"),
        _NORTH_DOWN,
    ),
    Question(
        "detoured",
        "How many units of demand must now take a costlier path?",
        _detoured,
        Source("demand_served", {}, "data.detoured"),
        [("fail_edge", {"from": "Venlo", "to": "Heerlen"})],
    ),
    Question(
        "lose-breda",
        "Breda has gone down. Play that out. How many units of demand are left with no path?",
        lambda oracle: _harm(oracle, "unserved", "Breda"),
        Source("run_failure", {"node": "Breda"}, "result.unserved"),
    ),
    Question(
        "lose-rotterdam",
        "Rotterdam has gone down. Play that out. How many units of demand are still served?",
        lambda oracle: _harm(oracle, "served", "Rotterdam"),
        Source("run_failure", {"node": "Rotterdam"}, "result.served"),
    ),
    Question("laid", "In which year was the link from Venlo to Heerlen laid?"),
    Question("staff", "How many engineers work at the node in Zwolle?"),
]
