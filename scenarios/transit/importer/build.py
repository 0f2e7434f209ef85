"""Imports any city: its network from a feed, and its demand from whatever else is given."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from forkyard import kit
from forkyard.kit import BadInput, Imported, Notes, Progress
from forkyard.kit.wording import counted
from scenarios.transit.importer import defaults, gravity
from scenarios.transit.importer.codes import Codes
from scenarios.transit.importer.demand import DemandContext, read_counts, read_demand
from scenarios.transit.importer.express import express_variants
from scenarios.transit.importer.gtfs import read_timetable
from scenarios.transit.importer.gtfs.feed import BadFeed
from scenarios.transit.importer.gtfs.modes import mode_of, route_types
from scenarios.transit.importer.gtfs.selection import Area, Selection
from scenarios.transit.importer.joining import join_routes, join_stops
from scenarios.transit.importer.lists import StationList, read_station_list
from scenarios.transit.importer.network import Choices, TooManyParts, derive_network
from scenarios.transit.importer.options import Options
from scenarios.transit.importer.periods import Wanted
from scenarios.transit.importer.recipe import new_york
from scenarios.transit.importer.rounding import MAX_FLOWS, MAX_MODELLED_FLOWS, Pairs, whole_riders
from scenarios.transit.importer.router import Router, Trips
from scenarios.transit.importer.sharing import fit_to_trains, fullness, share_lines
from scenarios.transit.models.wording import listing, scaled_note
from scenarios.transit.schema.dataset import (
    Assumptions,
    Dataset,
    Demand,
    DemandLabel,
    Flow,
    Gravity,
    Network,
    Preset,
)

# With nothing to go by, modelled riders take this share of all places on all segments.
MODELLED_OCCUPANCY = 0.25

NOTICES: dict[DemandLabel, str] = {
    "measured": "Demand is measured between stations. Riders' paths are modelled.",
    "fitted": "Demand is fitted to station entries and exits, not measured between stations.",
    "modelled": "Demand is modelled from the timetable, not measured.",
}


def import_city(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    _check(files, options)
    city = _CityBuilder(files, options, progress)
    dataset, notes = city.dataset(), city.notes
    network, demand = dataset.network, dataset.demand
    return Imported(
        content=dataset.packed(),
        title=dataset.title,
        description=f"The timetable of {dataset.period}.",
        credit=dataset.credit,
        notice=NOTICES[demand.label] + scaled_note(demand.hour_share),
        figures={
            "stations": len(network.stations),
            "routes": len(network.routes),
            "segments": len(network.segments),
            "riders": sum(flow.riders for flow in demand.flows),
            "pairs": len({flow[:2] for flow in demand.flows}),
            "demand": demand.label,
            "date": str(city.timetable.day),
            "hour": options.hour,
            "step_free_stations": len({p.station for p in network.platforms if p.step_free}),
        },
        notes=notes,
        presets=[
            kit.Preset(f"preset-{n}", p.title, {"routes": p.routes, "from": p.start, "to": p.end})
            for n, p in enumerate(dataset.presets, 1)
        ],
    )


def _check(files: Mapping[str, Path], options: Options) -> None:
    """Refuse combinations of files and options that would otherwise be ignored."""
    if "demand" in files and "counts" in files:
        raise BadInput("Give measured demand or station counts, not both.")
    given = "demand" in files or "counts" in files
    if not given and ("codes" in files or options.hour_share):
        raise BadInput("A code table and the hour's share need a file of demand or of counts.")
    if options.rows and "demand" not in files:
        raise BadInput("What the rows are can be said only of a demand file.")
    if given and options.riders:
        raise BadInput("The number of riders can be set only where demand is modelled.")


class _CityBuilder:
    def __init__(self, files: Mapping[str, Path], options: Options, progress: Progress) -> None:
        self._files, self._options, self._progress = files, options, progress
        self.notes, self._recipe = Notes(), new_york()
        on_read = self._stage("Reading the timetable", 0, 0.35)
        area = Area.parse(options.area) if options.area else None
        selection = Selection(route_types(options.modes), options.routes, area)
        self.timetable = read_timetable(
            files["gtfs"], options.date, options.hour, selection, self.notes, on_read
        )
        self._is_new_york = list(self.timetable.agencies) == [self._recipe.agency]
        self._listed = StationList()
        if "stations" in files:
            self._listed = read_station_list(files["stations"], self.timetable.places, self.notes)
        if not options.separate_stops:
            grouped = {stop for group in self._listed.complexes.values() for stop in group}
            self.timetable = join_routes(
                join_stops(self.timetable, grouped, self.notes), self.notes
            )
            self._listed = self._listed.after_joining(self.timetable.places)

    def dataset(self) -> Dataset:
        self._stage("Deriving the network", 0.35, 0.4)
        network, usual, timetable = self._network(), self._recipe, self.timetable
        assumed = usual.assumptions
        if not self._is_new_york:
            assumed = defaults.assumptions(network, timetable.estimated, assumed, self.notes)
        demand = self._demand(network, assumed)
        self._stage("Packing the dataset", 0.95, 1)
        agencies = listing([name for name in timetable.agencies.values() if name])
        day, hour = timetable.day, timetable.hour
        source = "the station list" if self._listed.step_free else "the feed's wheelchair_boarding"
        return Dataset(
            format=2,
            title=self._options.title or agencies or "A transit network",
            credit=f"Derived from the timetable of {agencies or 'an unnamed agency'}.",
            period=f"{day:%A} {day}, {hour:02}:00 to {hour:02}:59",
            assumptions=assumed,
            ranking=usual.ranking,
            presets=self._known_presets(network) or defaults.presets(network, demand.flows),
            network=network,
            demand=demand,
            access=f"Step-free stations are those that {source} vouches for.",
        )

    def _stage(self, title: str, start: float, end: float) -> Callable[[float], None]:
        self._progress(title, start)
        return lambda done: self._progress(title, start + done * (end - start))

    def _network(self) -> Network:
        timetable, notes = self.timetable, self.notes
        merged = {} if self._options.keep_express else express_variants(timetable)
        if merged:
            notes.assumed(f"Express variants are merged into their routes: {listing([*merged])}.")
        running = {trip.route for trip in timetable.trips}
        if idle := [line.label for key, line in timetable.lines.items() if key not in running]:
            notes.skipped(f"{counted(len(idle), 'route')} with no departure: {listing(idle)}.")
        lines = {k: line for k, line in timetable.lines.items() if k in running - merged.keys()}
        known = self._recipe.trains if self._is_new_york else {}
        if known:
            notes.assumed("Trains and planning figures are those of the bundled New York dataset.")
        choices = Choices(
            complexes=self._listed.complexes.values(),
            step_free=self._listed.step_free,
            merged_routes=merged,
            trains=defaults.trains(lines, known, self._options.capacity, notes),
            transfers=timetable.transfers,
            max_walk_meters=self._recipe.assumptions.max_walk_meters,
        )
        try:
            network = derive_network(
                replace(timetable, lines=defaults.colored(lines, notes)), choices
            )
        except TooManyParts as excess:
            advice = self._how_to_import_less(excess.times_the_limit)
            raise BadFeed(f"{excess.detail} {advice}", code=excess.code) from None
        names = {station.id: station.name for station in network.stations}
        twins = {w.start for w in network.walks if names[w.start] == names[w.end]}
        if twins and not self._listed.complexes:
            notes.assumed(
                f"{counted(len(twins), 'station')} beside another of the same name are kept "
                "apart, joined by a walk. A station list can group them."
            )
        return network

    def _how_to_import_less(self, times_the_limit: float) -> str:
        timetable = self.timetable
        called = {call.stop for trip in timetable.trips for call in trip.calls}
        stops = [timetable.places.stops[key] for key in sorted(called)]
        # Half of what would fit leaves room, as the middle of a city is denser in links.
        area = Area.around_middle(stops, int(len(stops) / times_the_limit / 2))
        trips = Counter(timetable.lines[trip.route].label for trip in timetable.trips)
        some = min(3, max(1, int(len(trips) / times_the_limit)))
        busiest = ",".join(label for label, _ in trips.most_common(some))
        ways = [f"an area, such as {area}", *[f"routes, such as {busiest}"] * (len(trips) > 1)]
        if len({mode_of(timetable.lines[trip.route].route_type) for trip in timetable.trips}) > 1:
            ways.append("fewer modes")
        return f"Choose {'; or '.join(ways)}."

    def _known_presets(self, network: Network) -> list[Preset]:
        """Reuse New York's presets, if this is its feed on a weekday morning, with complexes."""
        routes, usual = {route.id for route in network.routes}, self._recipe
        alike = self.timetable.hour == usual.hour and self.timetable.day.weekday() < 5
        if not (self._is_new_york and self._listed.complexes and alike):
            return []
        return [preset for preset in usual.presets if routes.issuperset(preset.routes)]

    def _demand(self, network: Network, assumed: Assumptions) -> Demand:
        router = Router(network, assumed)
        files, options, timetable = self._files, self._options, self.timetable
        codes = Codes(network, timetable.places, self._listed, files.get("codes"), self.notes)
        wanted = Wanted(timetable.day, timetable.hour, timetable.zone)
        context = DemandContext(codes, wanted, options.hour_share, self.notes)
        label: DemandLabel
        model = None
        if "demand" in files:
            self._stage("Reading the demand", 0.4, 0.65)
            riders = read_demand(files["demand"], options.rows, context)
            label = "measured"
            trips = self._whole_riders(lambda: ((a, b, n) for (a, b), n in riders.items()))
        elif "counts" in files:
            label, trips = "fitted", self._fit(router, context)
        else:
            label, (model, trips) = "modelled", self._model(network, router)
        flows = router.flows(trips, self._stage("Finding each rider's path", 0.7, 0.95))
        if lost := sum(each[2] for each in trips) - sum(flow.riders for flow in flows):
            self.notes.skipped(f"{counted(lost, 'rider')} whom the hour's segments can't carry.")
        if not flows:
            raise BadInput("None of the demand can travel on that hour's network.")
        flows = share_lines(flows, network, assumed)
        if label == "modelled" and options.riders is None:
            flows = self._within_capacity(flows, network)
        if over := [share for share in fullness(flows, network).values() if share > 1]:
            count = counted(len(over), "segment")
            self.notes.assumed(
                f"With nothing closed, {count} are over capacity, up to {max(over):.0%}."
            )
        return Demand(label=label, gravity=model, flows=flows, hour_share=options.hour_share)

    def _within_capacity(self, flows: list[Flow], network: Network) -> list[Flow]:
        fitted = fit_to_trains(flows, network)
        if fewer := sum(flow.riders for flow in flows) - sum(flow.riders for flow in fitted):
            self.notes.skipped(f"{counted(fewer, 'modelled rider')} who would overfill a segment.")
        return fitted

    def _whole_riders(self, pairs: Pairs, least: float = 0, most: int = MAX_FLOWS) -> list[Trips]:
        given = self._options.min_riders
        return whole_riders(pairs, least if given is None else given, self.notes, most)

    def _fit(self, router: Router, context: DemandContext) -> list[Trips]:
        counts = read_counts(self._files["counts"], context)
        entries, exits, mean = counts.entries, counts.exits, counts.mean_trip_minutes
        if uncounted := sum(key not in entries for key in router.stations):
            self.notes.assumed(
                f"Nobody enters or leaves at {counted(uncounted, 'uncounted station')}."
            )
        journeys = router.journeys(self._stage("Fitting demand to the counts", 0.4, 0.65))
        ends = [[each.get(key, 0) for key in router.stations] for each in (entries, exits)]
        found = mean and gravity.decay_for(mean, journeys, *ends)
        decay = found or self._recipe.gravity.decay_minutes
        fit = gravity.fitted(journeys, ends[0], ends[1], decay)
        why = (
            f"gives the {mean:.1f}-minute mean trip of the day's counts" if found else "is assumed"
        )
        self.notes.assumed(
            f"A doubly constrained gravity model spreads the entries. Its decay of {decay:.1f} "
            f"minutes {why}. Exits are scaled to the entries' total, and met to within "
            f"{fit.misfit:.2%}."
        )
        pairs = partial(gravity.pairs_of, router.stations, fit.matrix)
        many = sum(1 for _ in pairs()) > MAX_FLOWS
        return self._whole_riders(pairs, self._recipe.gravity.min_pair_riders if many else 0)

    def _model(self, network: Network, router: Router) -> tuple[Gravity, list[Trips]]:
        journeys = router.journeys(self._stage("Modelling demand", 0.4, 0.65))
        model, riders = self._recipe.gravity, self._options.riders
        if riders is None:
            spread = gravity.modelled(network, journeys, model)
            riders = gravity.riders_to_fill(network, journeys, spread, MODELLED_OCCUPANCY)
            self.notes.assumed(
                f"No demand was given: {riders:,} modelled riders take "
                f"{MODELLED_OCCUPANCY:.0%} of the hour's places."
            )
        model = model.model_copy(update={"riders": riders, "min_pair_riders": 0})
        matrix = gravity.modelled(network, journeys, model)
        pairs = partial(gravity.pairs_of, router.stations, matrix)
        return model, self._whole_riders(pairs, most=MAX_MODELLED_FLOWS)
