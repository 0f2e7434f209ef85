"""Example riders for any dataset, and the bundled dataset's example findings."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any

from forkyard.kit import Draft, Load
from scenarios.transit.analysis import memory
from scenarios.transit.queries import load
from scenarios.transit.schema.dataset import Dataset, Examples, Flow

RIDERS = 40
STEP_FREE_RIDERS = 4
AUTHOR = "Example control room"


def example_loads(dataset: Dataset) -> list[Load]:
    station_of = {stop: s.id for s in dataset.network.stations for stop in s.stop_ids}
    examples, flows = dataset.examples, dataset.demand.flows
    others = _varied_trips(flows, RIDERS)
    if examples:
        step_free = [(station_of[a], station_of[b]) for a, b in examples.step_free_trips]
        others[:0] = [(station_of[a], station_of[b]) for a, b in examples.trips]
    else:
        known = {platform.station for platform in dataset.network.platforms if platform.step_free}
        step_free = _varied_trips([f for f in flows if known.issuperset(f[:2])], STEP_FREE_RIDERS)
    trips = [(*trip, True) for trip in step_free] + [(*t, False) for t in dict.fromkeys(others)]
    riders = [
        {"position": n, "name": f"Example rider {n}", "origin": a, "destination": b, "step_free": s}
        for n, (a, b, s) in enumerate(trips, 1)
    ]
    findings = list(_findings(dataset, examples, station_of)) if examples else []
    return [Load(load.RIDERS, riders), memory.MEMORY.examples(findings)]


def _varied_trips(flows: list[Flow], count: int) -> list[tuple[str, str]]:
    """Pick busy trips that together cover much of the network, so that most closures hit some."""
    busiest = sorted(flows, key=lambda flow: -flow.riders * len(flow.via))[: 40 * count]
    candidates = [(flow, set(flow.via)) for flow in busiest]
    trips: list[tuple[str, str]] = []
    while candidates and len(trips) < count:
        gains = [len(unridden) for _, unridden in candidates]
        best, ridden = candidates.pop(gains.index(max(gains)))
        for _, unridden in candidates:
            unridden -= ridden
        trips.append((best.origin, best.destination))
    return trips


def _findings(dataset: Dataset, examples: Examples, station_of: dict[str, str]) -> Iterator[Draft]:
    def since(day: date) -> dict[str, Any]:
        return {"author": AUTHOR, "valid_from": datetime.combine(day, time(12), UTC)}

    about = [("Station", station_of[stop]) for stop in examples.bridge_stations]
    about.append(("Route", examples.bridge_route))
    yield memory.bridge(
        examples.bridge_percent, examples.bridge_route, about, **since(examples.bridge_date)
    )
    [station] = [s for s in dataset.network.stations if examples.elevator_station in s.stop_ids]
    route = examples.elevator_route
    yield memory.elevator(
        station.id, route, (station.name, route), False, **since(examples.elevator_date)
    )
