"""Rebuilds the bundled dataset from the MTA's timetable and nyc.toml."""

from pathlib import Path

import click
import networkx as nx

from forkyard.kit import BadInput, Notes
from scenarios.transit.datasets import NYC
from scenarios.transit.importer.express import express_variants
from scenarios.transit.importer.gravity import modelled, pairs_of
from scenarios.transit.importer.gtfs import Timetable, read_timetable
from scenarios.transit.importer.gtfs.feed import BadFeed
from scenarios.transit.importer.gtfs.modes import route_types
from scenarios.transit.importer.gtfs.selection import Selection
from scenarios.transit.importer.network import Choices, derive_network
from scenarios.transit.importer.recipe import Recipe, new_york
from scenarios.transit.importer.router import Router
from scenarios.transit.importer.sharing import fit_to_trains, share_lines
from scenarios.transit.schema.dataset import Dataset, Demand

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--gtfs", type=EXISTING_FILE, required=True, help="The MTA's subway timetable.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=NYC.path,
    help="Where to write it. By default, over the bundled file.",
)
def main(gtfs: Path, out: Path) -> None:
    """Build the nyc dataset from a GTFS timetable and nyc.toml."""
    try:
        dataset = build(gtfs, new_york())
        dataset.write(out)
    except (BadInput, OSError) as error:
        raise click.ClickException(str(error)) from error
    network, flows = dataset.network, dataset.demand.flows
    click.echo(
        f"{out}: {len(network.stations):,} complexes, {len(network.routes):,} routes, "
        f"{len(network.segments):,} segments, {sum(flow.riders for flow in flows):,} "
        f"{dataset.demand.label} riders an hour in {len(flows):,} flows"
    )


def build(gtfs: Path, recipe: Recipe) -> Dataset:
    rail = Selection(route_types(["rail"]))
    timetable = read_timetable(gtfs, recipe.date, recipe.hour, rail, Notes())
    complexes, merged = _complexes(timetable, recipe), express_variants(timetable)
    if unknown := {trip.route for trip in timetable.trips} - recipe.trains.keys() - merged.keys():
        raise BadFeed(f"The recipe gives no train length for route {min(unknown)}.")
    step_free = [group for group in complexes if group.intersection(recipe.step_free)]
    choices = Choices(
        complexes=complexes,
        step_free={stop: True for group in step_free for stop in group},
        merged_routes=merged,
        trains=recipe.trains,
        transfers=[],
        max_walk_meters=recipe.assumptions.max_walk_meters,
    )
    network = derive_network(timetable, choices)
    router, gravity = Router(network, recipe.assumptions), recipe.gravity
    pairs = pairs_of(router.stations, modelled(network, router.journeys(), gravity))
    trips = [(a, b, round(riders)) for a, b, riders in pairs if riders >= gravity.min_pair_riders]
    flows = share_lines(router.flows(trips), network, recipe.assumptions)
    return Dataset(
        format=2,
        **recipe.model_dump(include=set(Dataset.model_fields)),
        network=network,
        demand=Demand(label="modelled", gravity=gravity, flows=fit_to_trains(flows, network)),
    )


def _complexes(timetable: Timetable, recipe: Recipe) -> list[set[str]]:
    """Group the stations that transfers join, with the recipe's corrections."""
    stops, lone = timetable.places.stops, set(recipe.lone_stations)
    linked: nx.Graph[str] = nx.Graph()
    linked.add_nodes_from(stops)
    linked.add_edges_from(each[:2] for each in timetable.transfers if lone.isdisjoint(each[:2]))
    linked.add_edges_from(pair for pair in recipe.joined_stations if stops.keys() >= set(pair))
    return list(nx.connected_components(linked))


if __name__ == "__main__":
    main()
