"""The figures by which alternatives are compared."""

from forkyard.kit import Measure
from scenarios.network.tools.measures import cut_off, demand_served, weak_points

MEASURES = [
    Measure(demand_served, "unserved", "Demand with no path", "lower"),
    Measure(demand_served, "extra_cost", "Extra cost", "lower"),
    Measure(cut_off, "cut_off", "Nodes cut off", "lower"),
    Measure(weak_points, "bridge_count", "Bridges", "lower"),
]
