"""What can go wrong between Forkyard and FalkorDB."""

from forkyard.errors import Unavailable


class GraphDown(Unavailable):
    code = "graph_down"

    def __init__(self) -> None:
        super().__init__("The graph database is not answering, and every number comes from it.")


class GraphBusy(Unavailable):
    code = "graph_busy"


class GraphFull(GraphBusy):
    code = "graph_full"

    def __init__(self, detail: str = "The graph database is out of memory.") -> None:
        super().__init__(detail, retry_after=30)


class GraphMissing(Exception):
    """The graph was never made, or has been deleted since its name was looked up."""


class StatementFailed(Exception):
    """FalkorDB refused a statement: a fault in the code, not in the caller's input."""
