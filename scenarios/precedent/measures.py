"""The figures by which alternatives are compared."""

from forkyard.kit import Measure
from scenarios.precedent.tools.reading import desk

MEASURES = [
    Measure(desk, "open", "Open cases", "lower"),
    Measure(desk, "resolved", "Resolved cases", "higher"),
]
