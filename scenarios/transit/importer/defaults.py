"""What an imported city gets where its feed and its options say nothing."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import cycle

from forkyard.kit import BadInput, Notes
from forkyard.kit.wording import counted
from scenarios.transit.analysis.costs import meters_between
from scenarios.transit.importer.gtfs.modes import MODES, mode_of
from scenarios.transit.importer.gtfs.routes import Line
from scenarios.transit.importer.gtfs.selection import routes_called
from scenarios.transit.importer.network import with_real_position
from scenarios.transit.importer.recipe import Train
from scenarios.transit.models.requests import MAX_ROUTES
from scenarios.transit.schema.dataset import Assumptions, Flow, Network, Preset

PRESETS = 3
MAX_VEHICLE_RIDERS = 10_000
MAX_BRIDGE_KM = 50

_COLORS = {
    "red": "#D7263D",
    "blue": "#1F6FD0",
    "green": "#1B9E4B",
    "orange": "#F28C18",
    "violet": "#7B3FB5",
    "aqua": "#17B3C1",
    "magenta": "#C2248F",
    "yellow": "#F2C818",
    "brown": "#8C5A2B",
    "pink": "#F07AAE",
    "gray": "#808891",
}


def colored(lines: Mapping[str, Line], notes: Notes) -> dict[str, Line]:
    """Give each route that has no colour the one in its name, or else the next in the palette."""
    spare, done = cycle(_COLORS.values()), {}
    for key, line in lines.items():
        words = re.findall("[a-z]+", line.name.lower())
        color = line.color or next((_COLORS[w] for w in words if w in _COLORS), "") or next(spare)
        red, green, blue = bytes.fromhex(color[1:])
        legible = "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#FFFFFF"
        text_color = line.text_color if line.color else ""
        done[key] = line._replace(color=color, text_color=text_color or legible)
    if plain := sum(not line.color for line in lines.values()):
        notes.assumed(f"Colours were chosen for {counted(plain, 'route')} with none.")
    return done


def trains(
    lines: Mapping[str, Line], known: Mapping[str, Train], given: list[str], notes: Notes
) -> dict[str, Train]:
    """Choose each route's capacity. `given` holds NAME=RIDERS, for a route or a mode."""
    by_mode, by_route = dict[str, Train](), dict[str, Train]()
    for setting in given:
        name, _, number = map(str.strip, setting.rpartition("="))
        if not (name and number.isdecimal() and 1 <= int(number) <= MAX_VEHICLE_RIDERS):
            form = f"ROUTE=RIDERS, with 1 to {MAX_VEHICLE_RIDERS:,} riders a vehicle"
            raise BadInput(f"capacity: “{setting}” is not of the form {form}.")
        train = Train(cars=1, riders_per_car=int(number))
        if name in MODES and all(line.label != name for line in lines.values()):
            by_mode |= {k: train for k in lines if mode_of(lines[k].route_type) == name}
        else:
            by_route |= dict.fromkeys(routes_called(name, lines, "capacity"), train)
    chosen = {**known, **by_mode, **by_route}
    modes = {key: mode_of(line.route_type) for key, line in lines.items() if key not in chosen}
    for mode, count in Counter(modes.values()).items():
        routes = counted(count, f"{mode} route")
        notes.assumed(f"A vehicle or train holds {MODES[mode].riders:,} riders on {routes}.")
    return chosen | {k: Train(cars=1, riders_per_car=MODES[m].riders) for k, m in modes.items()}


def assumptions(
    network: Network, estimated: Collection[str], usual: Assumptions, notes: Notes
) -> Assumptions:
    """Make every segment usable, however rare its trains, and fit shuttles to station spacing."""
    stations = {each.id: each for each in with_real_position(network.stations, estimated)}
    measured = (s for s in network.segments if s.start in stations and s.end in stations)
    hops = sorted(meters_between(stations[s.start], stations[s.end]) for s in measured) or [0]
    km = min(math.ceil(1.5 * hops[len(hops) * 9 // 10] / 1000), MAX_BRIDGE_KM)
    meters = max(km * 1000, usual.max_bridge_meters)
    notes.assumed(f"A shuttle spans at most {meters // 1000} km, to suit the stations' spacing.")
    return usual.model_copy(update={"min_trains": 1, "max_bridge_meters": meters})


def presets(network: Network, flows: list[Flow]) -> list[Preset]:
    """Pick the busiest hops, each with all its routes, and on different routes if possible."""
    hop_of = {s.id: (min(s.start, s.end), max(s.start, s.end)) for s in network.segments}
    routes, riders = defaultdict(set), Counter(dict.fromkeys(hop_of.values(), 0))
    for segment in network.segments:
        routes[hop_of[segment.id]].add(segment.route)
    for flow in flows:
        for link in flow.via:
            if link in hop_of:
                riders[hop_of[link]] += flow.riders
    ranked = [hop for hop, _ in riders.most_common()]
    chosen: list[tuple[str, str]] = []
    for parts in routes, {hop: set(hop) for hop in ranked}:
        for hop in ranked:
            if len(chosen) < PRESETS and all(parts[hop].isdisjoint(parts[c]) for c in chosen):
                chosen.append(hop)
    names = {station.id: station.name for station in network.stations}
    # On a one-way loop, the other order would mean all the rest of it.
    runs = {(segment.start, segment.end) for segment in network.segments}
    ways = [hop if hop in runs else hop[::-1] for hop in chosen]
    return [
        Preset(
            title=f"{names[start]} to {names[end]}",
            routes=sorted(routes[min(start, end), max(start, end)])[:MAX_ROUTES],
            start=start,
            end=end,
        )
        for start, end in ways
    ]
