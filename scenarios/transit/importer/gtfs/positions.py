"""Places the stops that a feed has left at 0,0, which exporting tools write for "unknown"."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean

from forkyard.kit import Notes
from forkyard.kit.wording import counted, listing
from scenarios.transit.importer.gtfs.feed import BadFeed
from scenarios.transit.importer.gtfs.places import Places
from scenarios.transit.importer.gtfs.trips import Trip

# No land is this near 0,0, so a feed that is must be made up, and means it.
NEAR_DEGREES = 1


def estimate_positions(
    places: Places, trips: list[Trip], notes: Notes
) -> tuple[Places, frozenset[str]]:
    """Put each such stop amid the stops before and after it. Also returns their keys."""
    stops = dict(places.stops)
    called = {call.stop for trip in trips for call in trip.calls}
    unknown = frozenset(key for key in called if stops[key].lat == stops[key].lon == 0)
    others = (stops[key] for key in called - unknown)
    if not unknown or any(max(abs(each.lat), abs(each.lon)) < NEAR_DEGREES for each in others):
        return places, frozenset()
    neighbours = defaultdict(set)
    for trip in trips:
        for here, there in pairwise(trip.calls):
            neighbours[here.stop].add(there.stop)
            neighbours[there.stop].add(here.stop)
    left = set(unknown)
    while left:
        beside = {key: sorted(neighbours[key] - left) for key in left if neighbours[key] - left}
        if not beside:
            names = listing(sorted(stops[key].name for key in left))
            raise BadFeed(f"stops.txt has a whole line at 0,0. Give positions to {names}.")
        for key, near in beside.items():
            lat, lon = fmean(stops[n].lat for n in near), fmean(stops[n].lon for n in near)
            stops[key] = stops[key]._replace(lat=lat, lon=lon)
        left -= beside.keys()
    names = listing(sorted(stops[key].name for key in unknown))
    notes.assumed(
        f"{counted(len(unknown), 'stop')} with no real position (0,0): {names}. Each is drawn amid "
        "its neighbours, and has no walk but those of transfers.txt."
    )
    return places._replace(stops=stops), unknown
