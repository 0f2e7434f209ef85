"""What the proof page says beside the figures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest
from typing import Any

from forkyard import kit
from forkyard.kit import Assumption, Certificate, Reader, Study
from forkyard.kit.wording import counted
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.trips import CROWDING_SECONDS
from scenarios.transit.checks import reference
from scenarios.transit.models.wording import listing
from scenarios.transit.schema.dataset import Dataset, Planning

SHARED_HOPS_SHOWN = 4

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
                claim=f"{where}: the busiest detours are the fastest",
                outcome="certified",
                detail=f"For each of {counted(data['paths_checked'], 'trip')}, algo.SPpaths found "
                "a path over open links that weighs exactly what the search of all trips found.",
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
    a, ranking = Planning(**dict(dataset.assumptions)), dataset.ranking
    places = sorted({route.cars * route.riders_per_car for route in dataset.network.routes})
    stated = {
        "Timetable": dataset.period,
        "Demand": source.notice,
        "Route choice": "Everyone takes their fastest path, however full its trains. Each ride is "
        "shared, by frequency, among the routes that are worth boarding for it.",
        "Boarding": f"{a.boarding_seconds} s plus half the headway, at most "
        f"{a.max_boarding_seconds:,} s.",
        "Usable segments": f"Those with at least {counted(a.min_trains, 'departure')} an hour.",
        "Trains": f"{' to '.join(f'{n:,}' for n in sorted({places[0], places[-1]}))} riders each.",
        "Walks": f"Under {a.max_walk_meters} m, or where the feed has a transfer: {a.walk_seconds} "
        f"s plus {a.walk_meters_per_minute} m a minute, for {a.walk_capacity:,} riders an hour.",
        "Shuttles": f"Along a closure, or up to {a.max_bridge_meters:,} m a hop: "
        f"{a.bus_seconds} s plus {a.bus_seconds_per_km} s a km. "
        f"A bus holds {a.bus_capacity}, times the share of plan "
        "that the last remembered bridge carried. Riders beyond that are not served.",
        "Lost time": f"A stranded rider loses {a.stranded_minutes} minutes. To a plan's benefit, a "
        f"rider over capacity loses {a.crowding_minutes} on each such link.",
        "Track": f"{a.track_trains} trains an hour, for all routes with the same two stops.",
        "New links": f"{a.link_kmh} km/h in a straight line, {a.link_capacity} riders a train. "
        "Building one is not costed.",
        "Rates": f"Placeholders, for an hour: a bus {a.bus_cost:,}, a train {a.train_cost:,}, a "
        f"rider's time {a.hour_value}. A vehicle rests {a.layover_minutes} minutes at each end.",
        "Reduced service": "Capacity falls in proportion, and each rider waits longer once.",
        "Max flow": "One direction's riders are interchangeable, so it is an upper bound.",
        "Score": f"{ranking.stranded_served} a stranded rider served, {ranking.flow_gained} a "
        f"unit of flow gained, less {ranking.overflow_added} a unit of overflow and "
        f"{ranking.bus} a bus.",
        "Steering": f"An overloaded segment counts as {CROWDING_SECONDS} s more to an advised "
        "rider. No figure here depends on it.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]


def studies(template: Reader) -> Iterator[Study]:
    """Set this graph's usual loads against AequilibraE's, if it is the city that those are for."""
    state, recorded = State(template), reference.recorded()
    segments = [link for link in state.links.values() if link.route]
    if (len(segments), state.facts["city"]["riders"]) != (len(recorded.loads), recorded.riders):
        return
    ours = {link.id: link.load for link in segments}
    hops = defaultdict(list)
    for link in segments:
        hops[link.start, link.end].append(link)
    shared = (links for links in hops.values() if len(links) > 1)
    busiest = nlargest(SHARED_HOPS_SHOWN, shared, key=lambda links: sum(k.load for k in links))
    apart = reference.percent_apart(ours, recorded.loads)
    rows: list[list[str | int | float]] = [
        [
            f"All {len(segments):,} segments",
            sum(ours.values()),
            sum(recorded.loads),
            round(apart, 1),
        ]
    ]
    for link in (link for links in busiest for link in links):
        theirs, ends = (
            recorded.loads[link.id],
            (state.stations[key].name for key in (link.start, link.end)),
        )
        name = f"The {state.sign(link.route or '')}, {' to '.join(ends)}"
        rows.append(
            [name, link.load, theirs, round(100 * abs(link.load - theirs) / max(theirs, 1), 1)]
        )
    yield Study(
        title="Against optimal strategies: loads on shared track",
        method=f"AequilibraE {recorded.version} assigned the same modelled demand to the same "
        "network, with the same times, and its loads were recorded. Ours are read from the graph "
        "now. The first row adds up every segment's difference. The rest are the busiest shared "
        "hops.",
        columns=["Segment", "Our riders", "AequilibraE's", "Difference, %"],
        rows=rows,
    )
