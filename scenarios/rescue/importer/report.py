"""The figures and notes that an import reports."""

from dataclasses import dataclass, field

from forkyard.kit import Notes
from scenarios.rescue.importer.map_data import Faults, MapData
from scenarios.rescue.schema.dataset import District


@dataclass
class Report:
    faults: Faults = field(default_factory=Faults)
    notes: Notes = field(default_factory=Notes)
    from_osm: bool = False

    def add(self, data: MapData) -> None:
        self.from_osm |= data.from_osm
        if data.others:
            self.notes.skipped(
                f"{data.name} has features that are neither a building's outline nor a street: "
                f"{data.others:,}."
            )
        if data.repeats:
            self.notes.skipped(f"{data.name} has shapes that repeat another: {data.repeats:,}.")
        if data.courtyards:
            self.notes.assumed(f"Courtyards drawn as part of the building: {data.courtyards:,}.")

    def figures(self, district: District) -> dict[str, int]:
        return {
            "buildings": len(district.buildings),
            "streets": len(district.roads),
            "worksites": len(district.worksites),
            "sectors": len(district.sectors),
            "teams": len(district.teams),
            "bad_geometry": self.faults.dropped.total() + self.faults.repaired.total(),
            "repaired": self.faults.repaired.total(),
        }

    def all_notes(self) -> Notes:
        notes = Notes()
        for kind, count in sorted(self.faults.dropped.items()):
            notes.skipped(f"Bad geometry, left out: {kind} ({count:,}).")
        for kind, count in sorted(self.faults.repaired.items()):
            notes.assumed(f"Bad geometry, repaired: {kind} ({count:,}).")
        return Notes(notes + self.notes)
