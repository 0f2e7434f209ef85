"""The figures by which alternatives are compared."""

from forkyard.kit import Measure
from scenarios.airline.tools.delays import blast_radius

MEASURES = [
    Measure(blast_radius, "day.delay_minutes", "Minutes of delay", "lower"),
    Measure(blast_radius, "day.late_flights", "Late flights", "lower"),
    Measure(blast_radius, "knock_on_minutes", "Minutes of knock-on delay", "lower"),
    Measure(blast_radius, "day.cancellations", "Cancellations", "lower"),
    Measure(blast_radius, "day.missed_connections", "Passengers who miss a connection", "lower"),
    Measure(blast_radius, "day.cost", "Cost, by the sandbox's weights", "lower"),
]
