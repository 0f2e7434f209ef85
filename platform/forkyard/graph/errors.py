"""What can go wrong between Forkyard and FalkorDB."""

from forkyard.errors import Unavailable


class GraphDown(Unavailable):
    code = "graph_down"
    detail = "The graph database is not answering, and every number comes from it."


class ReplicaDown(GraphDown):
    """The primary may have made the write, but a failover could still lose it."""

    code = "replica_down"
    detail = (
        "A replica of the graph database is not answering, so nothing can be confirmed. "
        "Send the request again."
    )


class GraphDiskFull(GraphDown):
    code = "disk_full"
    detail = "The graph database can't write to its disk. The site's operator must free some space."
    retry_after = 30


class GraphBusy(Unavailable):
    code = "graph_busy"


class GraphFull(GraphBusy):
    code = "graph_full"
    detail = "The graph database is out of memory."
    retry_after = 30


class GraphMissing(Exception):
    """The graph was never made, or has been deleted since its name was looked up."""


class StatementFailed(Exception):
    """FalkorDB refused a statement: a fault in the code, not in the caller's input."""
