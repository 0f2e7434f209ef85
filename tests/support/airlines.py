"""Small made-up schedules, and sandboxes of them."""

import gzip
from pathlib import Path

from scenarios.airline.importer.build import import_day
from scenarios.airline.importer.options import Options
from scenarios.airline.schema.dataset import Dataset
from support.stack import ROOT

BTS = ROOT.parent / "shared/data/flights/bts-2015-01-01-to-02.csv.gz"
HEADER = "flight,tail,crew,origin,destination,departure,arrival"

# Every airport is on Chicago time. With a minimum of 30 minutes, the slack of each hand-off is:
# aircraft X: A1 10 A2 0 A3 20 A4; aircraft Y: B1 60 B2 30 B3 0 B4; crew P: A1 10 A2 10 B3 0 B4.
SHUTTLE = f"""{HEADER}
A1,X,P,ORD,MSP,06:00,07:00
A2,X,P,MSP,ORD,07:40,08:40
A3,X,Q,ORD,STL,09:10,10:10
A4,X,Q,STL,ORD,11:00,12:00
B1,Y,R,ORD,MCI,04:50,05:50
B2,Y,R,MCI,ORD,07:20,08:20
B3,Y,P,ORD,OMA,09:20,10:20
B4,Y,P,OMA,ORD,10:50,11:50
"""


class Built:
    """An import, with no engine."""

    def __init__(self, path: Path, **options):
        self.imported = import_day({"flights": path}, Options(**options), lambda *_: None)
        self.dataset = Dataset.model_validate_json(gzip.decompress(self.imported.content))
        self.figures = self.imported.figures
        self.notes = " ".join(note.text for note in self.imported.notes)
        self.flights = {flight.id: flight for flight in self.dataset.flights}


def act(kind, flight, using=None):
    return {"kind": kind, "flight": flight, "using": using}


def hold(flight, minutes):
    return {"kind": "flight", "target": flight, "minutes": minutes}


def delays(box):
    return {each["flight"]: each["delay"] for each in box.tool("blast_radius")["data"]["flights"]}
