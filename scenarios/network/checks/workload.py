"""What a load test reads and writes."""

from forkyard.kit import NoArguments, Reader, ToolCall, Workload
from scenarios.network.models import requests, writes
from scenarios.network.queries import reads
from scenarios.network.queries.writes import ADD_EDGES
from scenarios.network.tools.changes import add_edge
from scenarios.network.tools.measures import centrality, demand_served, max_flow
from scenarios.network.tools.picture import graph, node
from scenarios.network.tools.repairs import most_critical

LOAD_TEST_EDGES = 1000


def workload(_: Reader) -> Workload:
    """Every dataset has the nodes with the keys 1 and 2."""

    def marked(marker: str) -> writes.Addition:
        edge = writes.AddedEdge(start=1, end=2, cost=1, capacity=1, name=marker)
        return writes.Addition(edges=[edge], title="an example edge")

    return Workload(
        read=reads.SITE,
        read_parameters={"key": 1},
        write=ADD_EDGES,
        marked=marked,
        markers=reads.MARKERS,
        glance=ToolCall(node, requests.WhichNode(node="#1")),
        changes=[
            ToolCall(add_edge, requests.NewEdge(start="#1", end="#2", cost=n))
            for n in range(LOAD_TEST_EDGES)
        ],
        heavy=[
            ToolCall(graph, requests.Around()),
            ToolCall(demand_served, NoArguments()),
            ToolCall(most_critical, requests.WhichElement()),
            ToolCall(max_flow, requests.Pair(start="#1", end="#2")),
            ToolCall(centrality, requests.Ranked(measure="betweenness")),
        ],
    )
