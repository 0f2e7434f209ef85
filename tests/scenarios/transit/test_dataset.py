import csv
import gzip
import zipfile
from collections import Counter, defaultdict
from itertools import groupby, pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from forkyard.runs.tool_execution import studies
from forkyard.worlds.templates import identify
from scenarios.transit.analysis import costs
from scenarios.transit.checks import reference
from scenarios.transit.datasets import NYC
from scenarios.transit.datasets.build import main
from scenarios.transit.oracle.model import Subway
from scenarios.transit.oracle.network import Changes
from scenarios.transit.scenario import scenario
from scenarios.transit.schema.dataset import Dataset

MTA = Path(__file__).parents[4] / "shared" / "data" / "nyc"
needs_mta = pytest.mark.skipif(
    not MTA.is_dir(), reason="The MTA's files are not in ../shared/data."
)


def test_new_york_has_its_known_size(nyc):
    network = nyc.network
    assert (len(network.stations), len(network.routes), len(network.segments)) == (445, 26, 1459)


def test_express_variants_are_merged(nyc):
    aliases = {route.id: route.aliases for route in nyc.network.routes if route.aliases}
    assert aliases == {"6": ["6X"], "7": ["7X"], "F": ["FX"]}


def test_the_three_corrections_are_made(nyc):
    station_of = {stop: station for station in nyc.network.stations for stop in station.stop_ids}
    assert station_of["142"] is station_of["R27"]
    assert station_of["254"] is not station_of["L26"]
    assert station_of["B08"].stop_ids == ["B08", "B08N", "B08S"]


@needs_mta
def test_complexes_are_those_of_the_mta(nyc):
    listed = defaultdict(set)
    with (MTA / "stations.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            listed[row["complex_id"]].add(row["gtfs_stop_id"])
    ours = [[stop for stop in s.stop_ids if len(stop) == 3] for s in nyc.network.stations]
    assert sorted(ours) == sorted(map(sorted, listed.values()))


@needs_mta
def test_the_builder_reproduces_the_bundled_file(tmp_path):
    out = tmp_path / "nyc.json.gz"
    done = CliRunner().invoke(main, ["--gtfs", str(MTA / "gtfs.zip"), "--out", str(out)])
    assert "445 complexes, 26 routes, 1,459 segments" in done.output
    # Compressed bytes depend on the zlib build. A plain == would have pytest diff megabytes.
    same = gzip.decompress(out.read_bytes()) == gzip.decompress(NYC.path.read_bytes())
    assert same


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "can't be unpacked"),
        ({"agency.txt": ""}, "no stops.txt"),
    ],
)
def test_a_broken_feed_is_refused_and_nothing_is_written(tmp_path, files, cause):
    feed, out = tmp_path / "feed.zip", tmp_path / "out.json.gz"
    feed.write_text("not a zip")
    if files:
        with zipfile.ZipFile(feed, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    done = CliRunner().invoke(main, ["--gtfs", str(feed), "--out", str(out)])
    assert (done.exit_code, out.exists()) == (1, False)
    assert cause in done.output


def test_a_dataset_of_an_unknown_format_is_refused(nyc, tmp_path):
    nyc.model_copy(update={"format": 3}).write(tmp_path / "later.json.gz")
    with pytest.raises(ValidationError, match="format"):
        Dataset.read(tmp_path / "later.json.gz")


def test_demand_is_modelled_and_scaled_less_its_smallest_pairs(nyc):
    riders = [flow.riders for flow in nyc.demand.flows]
    assert (nyc.demand.label, nyc.demand.gravity.riders, min(riders)) == ("modelled", 446_230, 1)
    assert 0.75 * 446_230 < sum(riders) < 446_230


def test_every_flow_changes_trains_where_its_fastest_path_does(nyc):
    subway = Subway(nyc, Changes())
    links, sample = subway.network.usable, nyc.demand.flows[::7]
    fastest = subway.searches().ways({flow[:2] for flow in sample})

    def changes(via):
        return {links[next(on)].start for _, on in groupby(via, lambda key: links[key].route)}

    assert [f for f in sample if not changes(f.via) <= changes(fastest[f[:2]].links)][:3] == []
    assert all(links[a].end == links[b].start for flow in sample for a, b in pairwise(flow.via))


@pytest.fixture(scope="module")
def loads(nyc):
    loads = Counter()
    for flow in nyc.demand.flows:
        loads.update(dict.fromkeys(flow.via, flow.riders))
    return loads


def test_baseline_loads_fit_the_trains_and_avoid_thin_segments(nyc, loads):
    train = {route.id: route.cars * route.riders_per_car for route in nyc.network.routes}
    segments = nyc.network.segments
    assert [s.route for s in segments if loads[s.id] > s.trains * train[s.route]] == []
    assert {loads[s.id] for s in segments if s.trains < 3} == {0}


def test_routes_share_their_track_much_as_optimal_strategies_have_it(nyc, loads, local):
    recorded = reference.recorded()
    assert reference.percent_apart(loads, recorded.loads) <= 7
    for s in nyc.network.segments:
        if (s.start, s.end) == ("123", "127"):
            assert loads[s.id] == pytest.approx(recorded.loads[s.id], rel=0.02), s.route
    services = local.services
    [study] = studies(services, services.template(services.catalog["transit"], "nyc"))
    assert study.rows[0][-1] == round(reference.percent_apart(loads, recorded.loads), 1)


def test_the_first_releases_file_still_makes_its_template():
    [earlier] = NYC.earlier_files
    assert Dataset.read(NYC.as_of(earlier).path).format == 1
    assert identify("transit", "nyc", scenario.blueprint(NYC.as_of(earlier))) == earlier


def test_costs_follow_the_declared_assumptions(nyc):
    assumed = nyc.assumptions
    assert [costs.boarding_seconds(assumed, n) for n in (20, 3, 1, 0)] == [270, 780, 1800, 1800]
    assert costs.walk_seconds(assumed, 300) == (2 + 4) * 60
    assert costs.bus_seconds(assumed, 2000) == (4 + 6) * 60
    assert max(walk.meters for walk in nyc.network.walks) < 400


def test_the_dataset_offers_the_presets_of_the_procedure(nyc):
    offered = [(p.title, {"routes": p.routes, "from": p.start, "to": p.end}) for p in nyc.presets]
    assert offered == [(p.title, p.arguments) for p in scenario.procedures[0].presets]
