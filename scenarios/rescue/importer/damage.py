"""The made-up part of a district: worksites, triage, other damage, bases and teams."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import shapely

from forkyard.kit import Notes
from scenarios.rescue.importer.network import Network
from scenarios.rescue.importer.projection import Building, FlatMap, Point
from scenarios.rescue.importer.sectors import LETTERS, WORKSITES_A_SECTOR, Area
from scenarios.rescue.schema.dataset import Team, Triage
from scenarios.rescue.schema.story import STORY_RELIEF, STORY_TEAM, story_worksite

TEAMS = 40
BASES = ("Base 1", "Base 2", "Base 3", "Base 4")
COLLAPSES = ("pancake", "lean-to", "inclined", "debris heap", "overturned")
TRIAGE_OF_48: dict[Triage, int] = {"A": 6, "B": 10, "C": 16, "D": 16}
DAMAGED_SHARE = 0.3
MAX_STREET_DISTANCE = 150
MIN_WORKSITE_AREA = 60
SPACING = 60
"""Metres between worksites, where there is room, so that a map can label them."""


class Site(NamedTuple):
    id: str
    sector: str
    building: Building


def candidates(flat_map: FlatMap, network: Network | None) -> list[Building]:
    """Return the buildings near a street, or all if those are too few. No two share a centre."""
    every = list({each.centre: each for each in flat_map.buildings}.values())
    if network is None:
        return every
    away = network.distances([each.centre for each in every])
    near = [each for each, metres in zip(every, away, strict=True) if metres <= MAX_STREET_DISTANCE]
    return near if len(near) >= len(LETTERS) * WORKSITES_A_SECTOR else every


def choose_sites(area: Area, random: Random) -> list[Site]:
    left = random.sample(area.candidates, len(area.candidates))
    chosen: list[Building] = []

    def merit(each: Building) -> tuple[bool, bool, float]:
        room = min((math.dist(each.centre, other.centre) for other in chosen), default=SPACING)
        lived_in = each.use != "outbuilding" and each.shape.area >= MIN_WORKSITE_AREA
        return area.shape.contains(each.shape), lived_in, min(room, SPACING)

    while left and len(chosen) < WORKSITES_A_SECTOR:
        chosen.append(max(left, key=merit))
        left.remove(chosen[-1])
    chosen.sort(key=lambda each: each.centre[::-1])
    return [Site(f"{area.letter}-{n}", area.letter, each) for n, each in enumerate(chosen, 1)]


def assign_triage(sites: Sequence[Site], random: Random) -> list[Triage]:
    """Give out each triage level once, and then in proportion. The story's worksite gets C."""
    order = sorted((n / share, each) for each, share in TRIAGE_OF_48.items() for n in range(share))
    levels = [each for _, each in order[: len(sites)]]
    levels.remove("C" if "C" in levels else levels[-1])
    random.shuffle(levels)
    ids = [site.id for site in sites]
    levels.insert(ids.index(story_worksite(ids)), "C")
    return levels


def floors(sites: Sequence[Site], random: Random, notes: Notes) -> list[int]:
    if unknown := sum(site.building.floors is None for site in sites):
        notes.assumed(
            f"Worksites with no floors or height on the map: {unknown}. They have 1 or 2 floors, "
            "or 2 to 5 if they cover 200 m² or more."
        )
    guesses = [random.randint(*(1, 2) if s.building.shape.area < 200 else (2, 5)) for s in sites]
    return [site.building.floors or guess for site, guess in zip(sites, guesses, strict=True)]


def damaged(
    flat_map: FlatMap, areas: Sequence[Area], sites: Sequence[Site], random: Random
) -> list[int]:
    worksites = {id(site.building) for site in sites}
    xs, ys = zip(*(each.centre for each in flat_map.buildings), strict=True)
    inside = shapely.contains_xy(shapely.union_all([area.shape for area in areas]), xs, ys)
    return [
        at
        for at, each in enumerate(flat_map.buildings)
        if id(each) in worksites or (inside[at] and random.random() < DAMAGED_SHARE)
    ]


def base_places(areas: Sequence[Area], network: Network | None) -> list[Point]:
    """Place bases north, east, south and west of the damage, on the nearest street."""
    west, north, east, south = map(round, shapely.total_bounds([area.shape for area in areas]))
    x, y = (west + east) // 2, (north + south) // 2
    places = [(x, north), (east, y), (x, south), (west, y)]
    return list(map(network.nearest, places)) if network else places


def teams(random: Random) -> list[Team]:
    """Codes begin with X, as no country's does."""
    codes = [STORY_TEAM, STORY_RELIEF]
    while len(codes) < TEAMS:
        letters = "X" + "".join(random.sample("BCDFGHJKLMNPRSTVWZ", 2))
        if not any(code.startswith(letters) for code in codes):
            codes.append(f"{letters}{random.randint(10, 19)}")
    return [Team(code, BASES[at % len(BASES)]) for at, code in enumerate(codes)]
