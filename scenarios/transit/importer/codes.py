"""Finds the station that a demand file means by a code."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.places import Places
from scenarios.transit.importer.lists import HeadedTable, StationList, heading
from scenarios.transit.models.wording import listing
from scenarios.transit.schema.dataset import Network

COMPLEXES = "complex ids of the station list"
NAMES = "station names"


class Codes:
    """Matches a whole file by one scheme of codes, since 101 may differ between schemes."""

    def __init__(
        self, network: Network, places: Places, listed: StationList, table: Path | None
    ) -> None:
        self._station_of = {stop: s.id for s in network.stations for stop in s.stop_ids}
        self._named = _by_name(network, places)
        stops = {key: self._station_of.get(key) for key in places.parent}
        self._schemes: dict[str, Mapping[str, str | None]] = {
            "stop ids": stops,
            COMPLEXES: {key: stops[min(group)] for key, group in listed.complexes.items()},
            "stop codes": {code: stops[key] for code, key in places.codes.items()},
            NAMES: self._named,
        }
        if table:
            self._schemes = {"codes of the code table": self._read(table)}

    def match(self, used: Collection[str], column: str, name: str, notes: Notes) -> dict[str, str]:
        """Map each code to its station, if that has a segment. `column` is the codes' heading."""
        schemes = self._schemes
        if "complex" in heading(column) and COMPLEXES in schemes:
            if not schemes[COMPLEXES]:
                raise BadInput(f"{name} names complexes, so it needs the station list too.")
            schemes = {COMPLEXES: schemes[COMPLEXES]}
        readings = {}
        for scheme, known in schemes.items():
            keys = {code: heading(code) if scheme == NAMES else code for code in used}
            readings[scheme] = {code: known[key] for code, key in keys.items() if key in known}
        scheme = max(readings, key=lambda each: len(readings[each]))
        unknown = sorted(code[:40] for code in used if code not in readings[scheme])
        if 2 * len(unknown) > len(used):
            raise BadInput(
                f"{name} names stations that are not in the feed: {listing(unknown)}. "
                "Give a code table, with the columns code and stop_id.",
                code="bad_table",
            )
        notes.assumed(f"{name} names stations by {scheme}.")
        if unknown:
            count = counted(len(unknown), "code")
            notes.skipped(
                f"{count} with no single station in the feed: {listing(unknown, most=9)}."
            )
        return {code: station for code, station in readings[scheme].items() if station}

    def knows(self, code: str) -> bool:
        return heading(code) in self._named or any(code in each for each in self._schemes.values())

    def _read(self, table: Path) -> dict[str, str | None]:
        columns = {"code": "code station_code", "stop": "stop_id gtfs_stop_id"}
        listed = HeadedTable.read(table, "The code table", columns, {})
        stops, codes = self._schemes["stop ids"], dict[str, str | None]()
        for row in listed.rows:
            code, stop = listed.text(row, "code"), listed.text(row, "stop")
            if stop in stops and codes.setdefault(code, stops[stop]) != stops[stop]:
                raise listed.fault(row, "code", f"“{code[:40]}” already stands for another station")
        return codes


def _by_name(network: Network, places: Places) -> dict[str, str | None]:
    """Map the names that belong to only one station."""
    found: dict[str, set[str]] = defaultdict(set)
    for station in network.stations:
        for name in station.name, *station.names:
            found[heading(name)].add(station.id)
    unserved = {heading(stop.name) for stop in places.stops.values()} - found.keys()
    return dict.fromkeys(unserved) | {k: min(ids) for k, ids in found.items() if len(ids) == 1}
