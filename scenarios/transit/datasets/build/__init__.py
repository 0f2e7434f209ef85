"""Builds a dataset in stages: read the timetable, derive the network, route it, model demand."""

from pathlib import Path

from scenarios.transit.datasets.build.demand import model_demand
from scenarios.transit.datasets.build.gtfs import read_timetable
from scenarios.transit.datasets.build.network import derive_network
from scenarios.transit.datasets.build.paths import fastest_paths
from scenarios.transit.datasets.build.recipe import Recipe
from scenarios.transit.datasets.schema import Dataset


def build(gtfs: Path, recipe: Recipe) -> Dataset:
    network = derive_network(read_timetable(gtfs, recipe.service), recipe)
    paths = fastest_paths(network, recipe.assumptions)
    return Dataset(
        format=1,
        title=recipe.title,
        credit=recipe.credit,
        period=recipe.period,
        assumptions=recipe.assumptions,
        ranking=recipe.ranking,
        presets=recipe.presets,
        network=network,
        demand=model_demand(network, paths, recipe.gravity),
    )
