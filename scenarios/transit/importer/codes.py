"""Finds the station that a demand file means by a code."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Columns, cells, folded
from forkyard.kit.wording import counted, quoted
from scenarios.transit.importer.gtfs.places import Places
from scenarios.transit.importer.lists import StationList, read_list
from scenarios.transit.models.wording import listing
from scenarios.transit.schema.dataset import Network

COMPLEXES = "complex ids of the station list"
NAMES = "station names"

_CODES = Columns(
    {"code": "code station_code", "stop": "stop_id gtfs_stop_id"},
    required=["code", "stop"],
    literal=["code", "stop"],
)


class Codes:
    """Matches a whole file by one scheme of codes, since 101 may differ between schemes."""

    def __init__(
        self,
        network: Network,
        places: Places,
        listed: StationList,
        table: Path | None,
        notes: Notes,
    ) -> None:
        self._station_of = {stop: s.id for s in network.stations for stop in s.stop_ids}
        self._named, self._shared = _by_name(network, places)
        stops = {key: self._station_of.get(key) for key in places.parent}
        self._schemes: dict[str, Mapping[str, str | None]] = {
            "stop ids": stops,
            COMPLEXES: {key: stops[min(group)] for key, group in listed.complexes.items()},
            "stop codes": {code: stops[key] for code, key in places.codes.items()},
            NAMES: self._named,
        }
        if table:
            self._schemes = {"codes of the code table": self._read(table, notes)}

    def match(self, used: Collection[str], column: str, name: str, notes: Notes) -> dict[str, str]:
        """Map each code to its station, if that has a segment. `column` is the codes' heading."""
        schemes = self._schemes
        if "complex" in folded(column) and COMPLEXES in schemes:
            if not schemes[COMPLEXES]:
                raise BadInput(f"{name} names complexes, so it needs the station list too.")
            schemes = {COMPLEXES: schemes[COMPLEXES]}
        readings = {}
        for scheme, known in schemes.items():
            keys = {code: folded(code) if scheme == NAMES else code for code in used}
            readings[scheme] = {code: known[key] for code, key in keys.items() if key in known}
        scheme = max(readings, key=lambda each: len(readings[each]))
        unknown = sorted(code[:40] for code in used if code not in readings[scheme])
        if shared := sorted(quoted(code) for code in unknown if folded(code) in self._shared):
            raise BadInput(
                f"{name} has names that belong to several stations: {listing(shared)}. Join those "
                "with a station list, tell them apart with a code table, or use stop ids.",
                code="bad_table",
            )
        if 2 * len(unknown) > len(used):
            raise BadInput(
                f"{name} names stations that are not in the feed: {listing(unknown)}. "
                "Give a code table, with the columns code and stop_id.",
                code="bad_table",
            )
        notes.assumed(f"{name} names stations by {scheme}.")
        if unknown:
            count = counted(len(unknown), "code")
            notes.skipped(f"{count} with no station in the feed: {listing(unknown, most=9)}.")
        return {code: station for code, station in readings[scheme].items() if station}

    def is_total(self, code: str) -> bool:
        """Whether a label heads totals. A station may have such a name too."""
        if not (cells.is_total_label(code) or code.lower() in ("entries", "exits")):
            return False
        is_named = folded(code) in self._named or folded(code) in self._shared
        return not (is_named or any(code in each for each in self._schemes.values()))

    def _read(self, table: Path, notes: Notes) -> dict[str, str | None]:
        stops, codes = self._schemes["stop ids"], dict[str, str | None]()
        for record in read_list(table, "The code table", _CODES, notes):
            code, stop = record["code"], record["stop"]
            if stop in stops and codes.setdefault(code, stops[stop]) != stops[stop]:
                raise record.fault("code", f"{quoted(code)} already stands for another station")
        return codes


def _by_name(network: Network, places: Places) -> tuple[dict[str, str | None], set[str]]:
    """Map the names that belong to only one station, and list the rest."""
    found: dict[str, set[str]] = defaultdict(set)
    for station in network.stations:
        for name in station.name, *station.names:
            found[folded(name)].add(station.id)
    unserved = {folded(stop.name) for stop in places.stops.values()} - found.keys()
    single = {name: min(ids) for name, ids in found.items() if len(ids) == 1}
    return dict.fromkeys(unserved) | single, found.keys() - single.keys()
