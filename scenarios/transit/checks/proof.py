"""What the proof page says beside the figures."""

from collections.abc import Iterator, Mapping
from typing import Any

from forkyard import kit
from forkyard.kit import Assumption, Certificate
from forkyard.kit.wording import counted
from scenarios.transit.analysis.trips import CROWDING_SECONDS
from scenarios.transit.models.wording import listing
from scenarios.transit.schema.dataset import Dataset

_FAULTS = {
    "capacity": "overfilled a link",
    "conservation": "lost riders on the way",
    "value": "misstated its own total",
    "augmenting_path": "stopped short",
}


def certificates(run: Mapping[str, Any]) -> Iterator[Certificate]:
    for step in run["steps"]:
        data, where = step["answer"]["data"], f"Step {step['number']}"
        if step["tool"] == "where_they_go" and data["paths_checked"]:
            yield Certificate(
                claim=f"{where}: every detour holds together",
                outcome="certified",
                detail=f"Each of {counted(data['paths_checked'], 'path')} from algo.SPpaths runs "
                "end to end over open links, and weighs what the engine said.",
            )
        elif step["tool"] == "what_it_carries":
            for way in data["directions"]:
                claim = f"{where}: the {way['direction']} flow of {way['max_flow']:,} is the most"
                yield _flow(claim, way["check"])
        elif step["tool"] == "try_plan":
            for number, check in enumerate(data["checks"], 1):
                yield _flow(f"{where}: flow {number} on the fork is the most", check)


def _flow(claim: str, check: Mapping[str, Any]) -> Certificate:
    detail = "It keeps to every capacity, conserves riders, and leaves no augmenting path."
    if check["faults"]:
        faults = listing([_FAULTS[fault] for fault in check["faults"]])
        detail = f"algo.maxFlow said {check['engine_flow']:,} and {faults}. It was completed."
    return Certificate(claim=claim, outcome=check["outcome"], detail=detail)


def assumptions(source: kit.Dataset) -> list[Assumption]:
    dataset = Dataset.read(source.path)
    a, ranking = dataset.assumptions, dataset.ranking
    places = sorted({route.cars * route.riders_per_car for route in dataset.network.routes})
    stated = {
        "Timetable": dataset.period,
        "Demand": source.notice,
        "Route choice": "Everyone takes their fastest path, however full it is.",
        "Boarding": f"{a.boarding_seconds} s plus half the headway, at most "
        f"{a.max_boarding_seconds:,} s.",
        "Usable segments": f"Those with at least {counted(a.min_trains, 'departure')} an hour.",
        "Trains": f"{' to '.join(f'{n:,}' for n in sorted({places[0], places[-1]}))} riders each.",
        "Walks": f"Under {a.max_walk_meters} m, or where the feed has a transfer: {a.walk_seconds} "
        f"s plus {a.walk_meters_per_minute} m a minute, for {a.walk_capacity:,} riders an hour.",
        "Shuttles": f"Up to {a.max_bridge_meters:,} m: {a.bus_seconds} s plus "
        f"{a.bus_seconds_per_km} s a km. A bus holds {a.bus_capacity}, times the share of plan "
        "that the last remembered bridge carried.",
        "Reduced service": "Capacity falls in proportion, and each rider waits longer once.",
        "Max flow": "One direction's riders are interchangeable, so it is an upper bound.",
        "Score": f"{ranking.stranded_served} a stranded rider served, {ranking.flow_gained} a "
        f"unit of flow gained, less {ranking.overflow_added} a unit of overflow and "
        f"{ranking.bus} a bus.",
        "Steering": f"An overloaded segment counts as {CROWDING_SECONDS} s more to an advised "
        "rider. No figure here depends on it.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]
