"""Real feeds, and imported cities at work."""

from pathlib import Path

import pytest

from forkyard.history.timeline import list_events
from forkyard.proofs.operations import prove_run
from scenarios.transit.oracle import TransitOracle
from support.feeds import Built, saved, town

DATA = Path(__file__).parents[4] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="The feeds are not in ../shared/data.")
BART = {"gtfs": DATA / "bart/gtfs.zip", "codes": DATA / "bart/station-codes.csv"}


def proved(box, run):
    assert run["state"] == "finished", run["reason"]
    proof = prove_run(box.caller, run["id"]).proof
    assert [each for each in proof.figures if not each.agrees] == []
    return proof


@needs_data
@pytest.mark.parametrize(
    ("name", "date", "size"),
    [
        ("caltrain", "2018-05-09", (24, 91)),
        ("delhi_metro", "2023-09-13", (262, 710)),
        ("mexico_city", "2019-05-08", (188, 412)),
    ],
)
def test_a_city_has_its_known_size(tmp_path, name, date, size):
    city = Built(tmp_path, {"gtfs": DATA / f"gtfs/{name}.zip"}, date=date, riders=1000)
    assert (city.figures["stations"], city.figures["segments"]) == size


@needs_data
@pytest.mark.parametrize(
    ("name", "richmond_to_del_norte", "total"),
    [("weekday-2023-05.csv", 73, 153_708), ("weekday-2024-10.tsv", 84, 180_834)],
)
def test_the_files_of_bart_load_as_they_are(tmp_path, name, richmond_to_del_norte, total):
    city = Built(tmp_path, BART | {"demand": DATA / "bart" / name}, date="2023-05-10")
    assert (city.figures["stations"], city.figures["segments"]) == (50, 216)
    assert city.riders["place_RICH", "place_DELN"] == richmond_to_del_norte
    # The files round each cell, and under 1% leave where they entered.
    assert 0.99 * total < city.figures["riders"] < total


@needs_data
def test_demand_fitted_to_new_yorks_counts_comes_near_the_measured_l_closure(tmp_path):
    files = {name: DATA / f"nyc/{name}.csv" for name in ("stations", "counts")}
    city = Built(tmp_path, files | {"gtfs": DATA / "nyc/gtfs.zip"})
    assert (city.figures["stations"], city.figures["segments"]) == (445, 1459)
    the_l = {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"}
    subway = TransitOracle(city.path).closing(the_l)
    found = subway.hit() | subway.detours()
    assert found["stranded_riders"] == pytest.approx(4689, rel=0.03)
    assert found["displaced_riders"] == pytest.approx(23_445, rel=0.25)
    # Boarding at closed stations is further off than the 3% that was aimed for. The manual says so.
    manual = (Path(__file__).parents[3] / "docs/datasets.md").read_text(encoding="utf-8")
    assert f"| 7,823 | {found['boarding_at_closed']:,} |" in manual


@needs_data
def test_bart_runs_its_own_preset_and_the_oracle_agrees(open_city):
    files = BART | {"demand": DATA / "bart/weekday-2023-05.csv"}
    box = open_city(files, date="2023-05-10", hour_share=0.1)
    run = box.run()
    assert run["result"]["stranded_riders"] > 0
    assert "(measured demand)" in run["result"]["summary"]
    assert "the Yellow, Blue, Green and Red between" in run["steps"][0]["answer"]["summary"]
    assert (
        "the Yellow, Blue, Green and Red between"
        in list_events(box.caller, box.id, 0, 1)[0].summary
    )
    assert "scaled to 10% of a whole day's" in run["result"]["summary"]
    proved(box, run)

    # The tube has no way round, so those who find the buses full still lose an hour each.
    result = run["result"]
    assert (result["added_rider_minutes"], result["copes"]) == (0, False)
    assert result["lost_rider_minutes"] == 60 * result["stranded_riders"]

    box.reset()
    ranked = box.run("rank_closures", {})
    worst = ranked["result"]["ranking"][0]
    assert {worst["from_name"], worst["to_name"]} == {"Embarcadero", "West Oakland"}
    assert worst["lost_rider_minutes"] == result["lost_rider_minutes"]
    assert len(proved(box, ranked).figures) == 2 + ranked["result"]["sections"]

    valley = {"from": "Castro Valley", "to": "West Dublin"}
    best = box.run("closure", valley | {"routes": ["Blue"]})["result"]["plans"][0]
    assert (best["after"]["stranded_riders"], best["legs"][0]["meters"] > 10_000) == (0, True)


def test_odd_ids_and_a_stop_with_no_boarding_agree_with_the_oracle(open_city, tmp_path):
    odd = {"b": "peak source", "c": "c'{$x}\\ é:|-*", "d": "0"}
    feed = town()
    for name, column in ("stops.txt", 0), ("stop_times.txt", 2):
        rows = [line.split(",") for line in feed[name]]
        for cells in rows:
            if name == "stop_times.txt" and cells[0].startswith(("be", "eb")) and cells[2] == "b":
                cells[5] = "1"
            cells[column] = odd.get(cells[column], cells[column])
        feed[name] = list(map(",".join, rows))
    box = open_city(saved(tmp_path, gtfs=feed))

    run = box.run("closure", {"routes": ["X"], "from": odd["b"], "to": odd["c"]})
    assert run["result"]["stranded_riders"] > 0
    proved(box, run)
    box.approve(run["result"]["decision_id"])
    assert box.tool("plan_trip", {"from": "e", "to": "D Street"})["data"]["itinerary"]
    assert box.tool("plan_trip", {"from": "a", "to": "e"})["data"]["itinerary"] is None
    assert (
        box.tool("report_elevator", {"station": odd["c"], "working": False})["shape"] == "answered"
    )
    proved(box, box.run("closure", {"routes": ["Y"], "from": "e", "to": odd["b"], "service": 50}))
