"""Turns a dataset into a template, and a shared graph of what was really flown."""

from itertools import pairwise
from typing import Any

from forkyard import kit
from forkyard.kit import Blueprint, Index, Layout, Load
from scenarios.airline.queries import load
from scenarios.airline.queries.reads import FLOWN
from scenarios.airline.schema.dataset import Dataset, Flight, Standby, rosters


def blueprint(source: kit.Dataset) -> Blueprint:
    dataset = Dataset.read(source.path)
    rules = dataset.rules
    rotations, duties = (rosters(dataset.flights, key) for key in ("tail", "crew"))
    airline = dataset.model_dump(include={"title", "clock", "generated"})
    airline |= rules.model_dump() | dataset.weights.model_dump()
    airline |= {"id": 1, "version": 0, "flown_turns": len(dataset.turns)}
    crews = _resources(duties, dataset.reserves)
    for crew in crews:
        legs = duties.get(crew["id"])
        span = max(leg.arrives for leg in legs) - legs[0].departs if legs else 0
        crew["rostered"] = span + rules.duty_overhead
    loads = [
        Load(load.AIRLINE, [airline]),
        Load(load.AIRPORTS, [airport._asdict() for airport in dataset.airports]),
        Load(load.AIRCRAFT, _resources(rotations, dataset.spares)),
        Load(load.CREWS, crews),
        Load(load.FLIGHTS, [flight._asdict() for flight in dataset.flights]),
        Load(load.NEXT_LEGS, _hand_offs(rotations, rules.min_turn)),
        Load(load.CREW_NEXTS, _hand_offs(duties, rules.min_rest)),
        Load(load.CONNECTIONS, [[*each, rules.min_connection] for each in dataset.connections]),
    ]
    turns = [[*turn, dataset.day] for turn in dataset.turns]
    return Blueprint(
        Layout([Index("Flight", "id"), Index("Airline", "id")], loads),
        {FLOWN: Layout(loads=[Load(load.FLOWN, turns)])} if turns else {},
    )


def _resources(days: dict[str, list[Flight]], standby: list[Standby]) -> list[dict[str, Any]]:
    return [
        *({"id": id_, "starts_at": legs[0].origin, "standby": False} for id_, legs in days.items()),
        *({"id": each.id, "starts_at": each.base, "standby": True} for each in standby),
    ]


def _hand_offs(days: dict[str, list[Flight]], minimum: int) -> list[list[Any]]:
    return [[a.id, b.id, minimum] for legs in days.values() for a, b in pairwise(legs)]
