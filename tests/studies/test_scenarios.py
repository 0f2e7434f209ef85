"""The built-in scenarios' measures, and their GeoJSON as GDAL reads it."""

import gzip
import json

import pandas as pd
import pytest
import shapely
from pyogrio import raw

from forkyard.datasets.library import import_dataset
from forkyard.errors import BadInput, NotFound
from forkyard.studies.exports import export_geojson
from scenarios.rescue.schema.dataset import District
from support import districts
from support.stack import ROOT

FORMAT_1 = ROOT / "tests/released/districts/1.json.gz"


def opened_by_gdal(box, folder, which="now"):
    path = folder / "export.geojson"
    path.write_text(export_geojson(box.caller, box.id, which).model_dump_json())
    about, _, shapes, fields = raw.read(path)
    assert about["crs"] == "EPSG:4326"
    frame = pd.DataFrame(dict(zip(about["fields"], fields, strict=True)))
    return frame.assign(shape=shapely.from_wkb(shapes))


def test_transit_has_each_segment_with_its_load_before_and_after(local, tmp_path):
    box = local.open("transit")
    picture = box.tool("network")["data"]
    closed = box.tool("close_stretch", picture["presets"][0]["arguments"])["data"]
    detours = box.tool("where_they_go")["data"]
    box.save("Closed")
    box.reset()

    frame = opened_by_gdal(box, tmp_path, "Closed")
    links, stations = (
        frame[frame.kind != "station"].set_index("link"),
        frame[frame.kind == "station"],
    )
    assert len(stations) == len(picture["stations"])
    assert shapely.box(-74.3, 40.4, -73.7, 41).contains(shapely.union_all(frame["shape"]))
    assert stations.stranded_riders.sum() == detours["stranded_riders"] > 0
    assert [links.load_before[each["id"]] for each in picture["segments"]] == [
        each["load"] for each in picture["segments"]
    ]
    shut = links.loc[closed["closed_segments"]]
    assert shut.load_after.sum() == 0 < shut.load_before.sum()
    assert [links.load_change[each["link"]] for each in detours["gains"]] == [
        each["riders"] for each in detours["gains"]
    ]
    assert not opened_by_gdal(box, tmp_path).load_change.any()
    assert box.compare()["Closed"]["stranded_riders"] == detours["stranded_riders"]


def test_rescue_has_its_worksites_on_the_buildings_that_were_imported(open_import, tmp_path):
    houses = districts.houses()
    box = open_import("rescue", districts.saved(tmp_path, buildings=houses + districts.grid()))
    board = box.tool("board")["data"]
    site, team = board["worksites"][0]["id"], board["teams"][0]["id"]
    box.tool("claim", {"team": team, "worksite": site})

    frame = opened_by_gdal(box, tmp_path)
    sites = frame[frame.kind == "worksite"].set_index("name")
    centres = shapely.MultiPoint([shapely.geometry.shape(h["geometry"]).centroid for h in houses])
    assert len(sites) == len(board["worksites"])
    assert max(each.centroid.distance(centres) for each in sites["shape"]) < 1 / districts.EAST
    assert all(each.exterior.is_ccw for each in sites["shape"])
    assert (sites.load_before[site], sites.load_after[site], sites.lead[site]) == (0, 1, team)
    assert frame.load_before.sum() == frame.load_after.sum() == len(board["teams"])
    assert list(frame[frame.kind == "route"].name) == [team]
    figures = box.compare("now")["Now"]
    assert (figures["minute"], figures["alerts"]) == (board["clock"]["minute"], 0)


def test_a_district_in_format_1_opens_and_gets_its_map_when_it_is_imported_again(
    local, open_import, tmp_path, monkeypatch
):
    assert json.loads(gzip.decompress(FORMAT_1.read_bytes()))["format"] == 1
    files = districts.saved(tmp_path, buildings=districts.houses() + districts.grid())
    with monkeypatch.context() as as_released:
        as_released.setattr(District, "packed", lambda _: FORMAT_1.read_bytes())
        box = open_import("rescue", files, title="Example town")
    with pytest.raises(BadInput, match="Import the same files again"):
        export_geojson(box.caller, box.id)
    again = local.services.catalog["rescue"], box.get()["dataset"], files, {"title": "Example town"}
    import_dataset(local.services, *again, owner=None, replacing=True, progress=lambda *_: None)
    assert export_geojson(box.caller, box.id).features


def test_a_scenario_with_no_map_says_so_and_is_still_compared(local):
    box = local.open("precedent")
    with pytest.raises(NotFound, match="no map"):
        export_geojson(box.caller, box.id)
    desk = box.tool("desk")["data"]
    assert box.compare("start")["Untouched"] == {"open": desk["open"], "resolved": desk["resolved"]}
