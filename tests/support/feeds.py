"""An example town's GTFS feed, to vary and to import.

a --- b --- c --- d     Route X runs both ways every 15 minutes, 2 minutes a hop.
      |
      e                 Route Y runs between b and e every 30. Stations are 1.1 km apart.
"""

import io
import zipfile
from collections import Counter

from forkyard.kit.models import parse
from scenarios.transit.importer.importer import IMPORTER
from scenarios.transit.schema.dataset import Dataset

PLACES = {"a": (0, 0), "b": (0, 0.01), "c": (0, 0.02), "d": (0, 0.03), "e": (-0.01, 0.01)}
RUNS = [("X", "abcd", 15), ("X", "dcba", 15), ("Y", "be", 30), ("Y", "eb", 30)]
WEEK = "monday,tuesday,wednesday,thursday,friday,saturday,sunday"


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}:00"


def town(start=8 * 60, runs=RUNS):
    """Each file's lines."""
    trips = [
        (f"{''.join(stops)}{minute}", route, stops, start + minute)
        for route, stops, every in runs
        for minute in range(0, 60, every)
    ]
    return {
        "agency.txt": ["agency_name", "Example Transit"],
        "stops.txt": [
            "stop_id,stop_name,stop_lat,stop_lon,parent_station,wheelchair_boarding",
            *(f"{key},{key.upper()} Street,{lat},{lon},," for key, (lat, lon) in PLACES.items()),
        ],
        "routes.txt": ["route_id,route_short_name,route_type", "X,X,1", "Y,Y,0"],
        "calendar.txt": [
            f"service_id,{WEEK},start_date,end_date",
            "w,1,1,1,1,1,0,0,20240101,20240331",
        ],
        "trips.txt": ["trip_id,route_id,service_id", *(f"{t},{r},w" for t, r, _, _ in trips)],
        "stop_times.txt": [
            "trip_id,stop_sequence,stop_id,arrival_time,departure_time,pickup_type,drop_off_type",
            *(
                f"{trip},{n},{stop},{clock(first + 2 * n)},{clock(first + 2 * n)},,"
                for trip, _, stops, first in trips
                for n, stop in enumerate(stops)
            ),
        ],
    }


def zipped(feed, folder="", encoding="utf-8", newline="\n"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in feed.items():
            archive.writestr(folder + name, (newline.join(lines) + newline).encode(encoding))
    return content.getvalue()


def saved(folder, **contents):
    """Paths by name, for feeds, text and bytes."""
    for name, content in contents.items():
        content = zipped(content) if isinstance(content, dict) else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return {name: folder / name for name in contents}


class Built:
    def __init__(self, folder, files, **options):
        made = IMPORTER.build(files, parse(IMPORTER.options, options), lambda *_: None)
        self.path = folder / "built.json.gz"
        self.path.write_bytes(made.content)
        self.dataset = Dataset.read(self.path)
        self.network, self.figures, self.notice = self.dataset.network, made.figures, made.notice
        self.report = " ".join(note.text for note in made.notes)
        self.trains = {(s.route, s.start, s.end): s.trains for s in self.network.segments}
        riders = Counter()
        for flow in self.dataset.demand.flows:
            riders[flow.origin, flow.destination] += flow.riders
        self.riders = dict(riders)
