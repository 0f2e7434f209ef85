"""The most that an import takes. docs/datasets.md states each."""

MAX_BYTES = 128 * 2**20
"""Of a file, packed or unpacked."""
MAX_PBF_BYTES = 32 * 2**20
MAX_VALUES = 12_000_000
"""Of JSON, or tags of XML: a parser takes far more memory for each than its bytes."""
MAX_BUILDINGS = 100_000
MAX_STREETS = 50_000
MAX_POINTS = 2_000_000
MAX_POINTS_IN_A_RING = 5_000
MAX_POINTS_TO_MEND = 300
"""Of an outline that crosses itself: the work grows with the square."""
MAX_BUILDING_HECTARES = 50
"""More is a boundary."""
MAX_KM = 30
"""From side to side."""
MAX_LATITUDE = 85
MAX_BOX_KM2 = 25
"""Of a download."""
