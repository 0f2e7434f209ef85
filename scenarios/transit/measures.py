"""The figures by which alternatives are compared."""

from forkyard.kit import Measure
from scenarios.transit.tools.impact import what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.picture import network

MEASURES = [
    Measure(who_is_hit, "displaced_riders", "Riders displaced, an hour", "lower"),
    Measure(where_they_go, "stranded_riders", "Riders with no path, an hour", "lower"),
    Measure(
        where_they_go,
        "lost_rider_minutes",
        "Rider-minutes lost, an hour",
        "lower",
        ("stranded_minutes",),
    ),
    Measure(where_they_go, "added_rider_minutes", "Rider-minutes added for those with a path"),
    Measure(where_they_go, "fullest_percent", "Fullest segment, in percent", "lower"),
    Measure(where_they_go, "overflow", "Riders over capacity, an hour", "lower"),
    Measure(what_it_carries, "shortfall", "Riders who can't be carried, an hour", "lower"),
    Measure(network, "shuttles", "Shuttle legs"),
    Measure(network, "vehicles", "Vehicles needed"),
    Measure(network, "cost", "Cost, an hour", "lower", ("bus_cost", "train_cost")),
    Measure(network, "assumed.stranded_minutes", "Assumed: minutes that a stranded rider loses"),
    Measure(network, "assumed.bus_cost", "Assumed: cost of a bus, an hour"),
    Measure(network, "assumed.train_cost", "Assumed: cost of a train, an hour"),
]
