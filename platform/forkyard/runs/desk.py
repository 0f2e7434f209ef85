"""Everything that a caller can do. REST, sockets and the command line are thin layers over it."""

from forkyard.runs.history import HistoryDesk
from forkyard.runs.remembering import MemoryDesk


class Desk(HistoryDesk, MemoryDesk):
    """One caller's dealings with the yard."""
