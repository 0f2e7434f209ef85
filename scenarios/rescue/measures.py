"""The figures by which alternatives are compared."""

from forkyard.kit import Measure
from scenarios.rescue.tools.overview import board

MEASURES = [
    Measure(board, "tally.reports", "Reports kept"),
    Measure(board, "tally.conflicts", "Reports in conflict", "lower"),
    Measure(board, "alerts", "Alerts waiting for a person", "lower"),
    Measure(board, "queue", "Reassignments waiting for a person", "lower"),
    Measure(board, "clock.minute", "The exercise clock, in minutes from midnight"),
]
