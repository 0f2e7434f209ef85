"""The limits of an import."""

MAX_NODES = 50_000
MAX_EDGES = 200_000
MAX_PAIRS = 200_000
# Origins of demand, times nodes and edges. Every measure of harm searches from each origin.
MAX_SEARCH = 25_000_000
MAX_FILE_BYTES = 64 * 2**20
MAX_COLUMNS = 100
MAX_CELLS = 3_000_000
MAX_LABELS = 50
"""And as many types of edge."""
MAX_NAME = 120
MAX_ID = 200
