"""The limits of an import. docs/datasets.md states each."""

MAX_BYTES = 128 * 2**20
"""This applies to a file both packed and unpacked."""
MAX_PBF_BYTES = 32 * 2**20
MAX_VALUES = 12_000_000
"""JSON values or XML tags are counted, because each takes far more memory than its bytes."""
MAX_BUILDINGS = 100_000
MAX_STREETS = 50_000
MAX_POINTS = 2_000_000
MAX_POINTS_IN_A_RING = 5_000
MAX_POINTS_TO_REPAIR = 300
"""Repairing an outline that crosses itself takes time in the square of its points."""
MAX_BUILDING_HECTARES = 50
"""A larger outline is a boundary, not a building."""
MAX_SIDE_KM = 30
MAX_LATITUDE = 85
MAX_DOWNLOAD_KM2 = 25
