"""Turns a dataset into a template and a shared demand graph."""

from collections import defaultdict
from typing import Any

from forkyard import kit
from forkyard.kit import Blueprint, Index, Layout, Load
from scenarios.transit.analysis import costs
from scenarios.transit.analysis.memory import MEMORY
from scenarios.transit.datasets.examples import example_loads
from scenarios.transit.queries import load
from scenarios.transit.queries.reads import DEMAND
from scenarios.transit.schema.dataset import Dataset


def blueprint(source: kit.Dataset) -> Blueprint:
    dataset = Dataset.read(source.path)
    loads = [
        *_facts(dataset),
        *_stations_and_links(dataset),
        *_platform_layer(dataset),
        _access(dataset),
        Load(load.ACCESS_NOTE, [dataset.access]),
        *example_loads(dataset),
    ]
    return Blueprint(Layout(MEMORY.indexes, loads), {DEMAND: _demand(dataset)})


def _access(dataset: Dataset) -> Load:
    rows = [
        {
            "station": p.station,
            "route": p.route,
            "step_free": p.step_free or None,
            "barred": [way for way in ("boards", "alights") if not getattr(p, way)] or None,
        }
        for p in dataset.network.platforms
        if p.step_free or not (p.boards and p.alights)
    ]
    return Load(load.ACCESS, rows)


def _facts(dataset: Dataset) -> list[Load]:
    city = dataset.model_dump(include={"title", "credit", "period"}) | {
        "demand": dataset.demand.label,
        "riders": sum(flow.riders for flow in dataset.demand.flows),
    }
    if dataset.demand.hour_share:
        city["hour_share"] = dataset.demand.hour_share
    return [
        Load(load.CITY, [city]),
        Load(load.ASSUMPTIONS, [dataset.assumptions.model_dump()]),
        Load(load.RANKING, [dataset.ranking.model_dump()]),
        Load(load.PRESETS, _numbered([preset.model_dump() for preset in dataset.presets])),
        Load(load.ROUTES, _numbered([route.model_dump() for route in dataset.network.routes])),
    ]


def _numbered(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"position": position} for position, row in enumerate(rows)]


def _stations_and_links(dataset: Dataset) -> list[Load]:
    network, assumed = dataset.network, dataset.assumptions
    loads = [0] * (len(network.segments) + len(network.walks))
    for _, _, riders, via in dataset.demand.flows:
        for link in via:
            loads[link] += riders
    train = {route.id: route.cars * route.riders_per_car for route in network.routes}
    routes_at = defaultdict(list)
    for platform in network.platforms:
        routes_at[platform.station].append(platform.route)
    stations = [s.model_dump() | {"routes": routes_at[s.id]} for s in network.stations]
    segments = [
        {
            "start": segment.start,
            "end": segment.end,
            "properties": {
                "id": segment.id,
                "route": segment.route,
                "passes": segment.passes or None,
                "trains": segment.trains,
                "seconds": segment.seconds,
                "capacity": segment.trains * train[segment.route],
                "load": loads[segment.id],
            },
        }
        for segment in network.segments
    ]
    walks = [
        {
            "start": walk.start,
            "end": walk.end,
            "properties": {
                "id": walk.id,
                "capacity": assumed.walk_capacity,
                "load": loads[walk.id],
            },
            "weight": costs.link_weight(
                walk.id, costs.walk_seconds(assumed, walk.meters, walk.seconds)
            ),
        }
        for walk in network.walks
    ]
    return [Load(load.STATIONS, stations), Load(load.SEGMENTS, segments), Load(load.WALKS, walks)]


def _platform_layer(dataset: Dataset) -> list[Load]:
    network, assumed = dataset.network, dataset.assumptions
    platforms = [
        {
            "station": p.station,
            "route": p.route,
            "board": costs.board_weight(p.station, p.route, wait) if p.boards else costs.BARRED,
            "alight": costs.alight_weight(p.station, p.route) if p.alights else costs.BARRED,
        }
        for p in network.platforms
        for wait in [costs.boarding_seconds(assumed, p.trains)]
    ]
    rides = [
        segment.model_dump(include={"id", "route", "start", "end"})
        | {"weight": costs.link_weight(segment.id, segment.seconds)}
        for segment in network.segments
        if segment.trains >= assumed.min_trains
    ]
    return [Load(load.PLATFORMS, platforms), Load(load.RIDES, rides)]


def _demand(dataset: Dataset) -> Layout:
    segments = [segment.id for segment in dataset.network.segments]
    flows = [list(flow) for flow in dataset.demand.flows]
    return Layout(
        [Index("Segment", "id")], [Load(load.FLOW_LISTS, segments), Load(load.FLOWS, flows)]
    )
