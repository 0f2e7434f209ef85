"""Gravity models. Both discount a trip by exp(-minutes / decay), and leave out walks alone."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from scenarios.transit.importer.router import Journeys
from scenarios.transit.schema.dataset import Gravity, Network

MAX_ROUNDS = 200
TOLERANCE = 1e-4
MAX_GUESSES = 10
MIN_DECAY, MAX_DECAY = 2, 240

Matrix = Sequence[Sequence[float]]
"""Riders by origin, then destination, both in the order of the network's stations."""


def modelled(network: Network, journeys: list[Journeys], gravity: Gravity) -> Matrix:
    """Spread riders by a model constrained at the origins, with service standing in for land use.

    Homes are spread widely, so a station's departures grow more slowly than its service; jobs
    cluster where lines meet, so its pull grows faster.
    """
    service = _service(network)
    draws = [places**gravity.destination_exponent for places in service]
    pulls = [array("d", map(mul, draws, _decay(row, gravity.decay_minutes))) for row in journeys]
    pushes = [
        places**gravity.origin_exponent if any(row) else 0
        for places, row in zip(service, pulls, strict=True)
    ]
    scale = gravity.riders / (math.fsum(pushes) or 1)
    return [
        _scaled(row, push and scale * push / math.fsum(row))
        for push, row in zip(pushes, pulls, strict=True)
    ]


def riders_to_fill(network: Network, journeys: list[Journeys], matrix: Matrix, share: float) -> int:
    """How many riders, spread as in the matrix, would take this share of all places on trains."""
    taken = sum(sum(map(mul, row, j.rides)) for row, j in zip(matrix, journeys, strict=True))
    offered = sum(_service(network)) / 2
    return round(sum(map(sum, matrix)) * share * offered / taken) if taken else 0


class Fit(NamedTuple):
    matrix: Matrix
    misfit: float
    """The share of riders who leave at other stations than the counts say."""
    mean_minutes: float


def fitted(
    journeys: list[Journeys],
    entries: Sequence[float],
    exits: Sequence[float],
    decay_minutes: float,
    tolerance: float = TOLERANCE,
) -> Fit:
    """Fit a doubly constrained model by Furness's method, with exits scaled to match entries."""
    rows = [array("d", _decay(row, decay_minutes)) for row in journeys]
    columns = [array("d", column) for column in zip(*rows, strict=True)]
    total = math.fsum(entries)
    wanted = _scaled(exits, total / math.fsum(exits))
    draws = list(wanted)
    for _ in range(MAX_ROUNDS):
        pushes = _ratios(entries, [sum(map(mul, row, draws)) for row in rows])
        reach = [sum(map(mul, column, pushes)) for column in columns]
        arrivals = map(mul, reach, draws)
        misfit = sum(abs(a - b) for a, b in zip(arrivals, wanted, strict=True)) / total / 2
        used, draws = draws, _ratios(wanted, reach)
        # Where no matrix meets both counts, the factors of one side grow without bound.
        if misfit < tolerance or max(draws) > 1e100:
            break
    matrix = [
        _scaled(list(map(mul, row, used)), push) for row, push in zip(rows, pushes, strict=True)
    ]
    seconds = sum(sum(map(mul, row, j.seconds)) for row, j in zip(matrix, journeys, strict=True))
    return Fit(matrix, misfit, seconds / 60 / (sum(map(sum, matrix)) or 1))


def decay_for(
    mean_minutes: float, journeys: list[Journeys], entries: Sequence[float], exits: Sequence[float]
) -> float | None:
    """Find the decay that gives this mean trip time, by Hyman's method, or return None."""

    def error(rate: float) -> float:
        return (
            fitted(journeys, entries, exits, 1 / rate, 10 * TOLERANCE).mean_minutes - mean_minutes
        )

    rates, errors = [1 / mean_minutes], [error(1 / mean_minutes)]
    step = errors[0] / mean_minutes**2
    while abs(errors[-1]) > mean_minutes / 200:
        rates.append(min(max(rates[-1] + step, 1 / MAX_DECAY), 1 / MIN_DECAY))
        errors.append(error(rates[-1]))
        if errors[-1] == errors[-2] or len(rates) > MAX_GUESSES:
            return None
        step = -errors[-1] * (rates[-1] - rates[-2]) / (errors[-1] - errors[-2])
    return 1 / rates[-1]


def pairs_of(stations: list[str], matrix: Matrix) -> Iterator[tuple[str, str, float]]:
    for origin, row in zip(stations, matrix, strict=True):
        for end, riders in zip(stations, row, strict=True):
            if riders:
                yield origin, end, riders


def _ratios(wanted: Sequence[float], got: Sequence[float]) -> list[float]:
    return [a / b if b else 0 for a, b in zip(wanted, got, strict=True)]


def _scaled(row: Sequence[float], factor: float) -> Sequence[float]:
    return array("d", (factor * each for each in row))


def _decay(journeys: Journeys, minutes: float) -> Iterator[float]:
    for seconds, rides in zip(*journeys, strict=True):
        yield math.exp(-seconds / 60 / minutes) if rides else 0


def _service(network: Network) -> list[int]:
    """The places an hour on trains that arrive at or leave each station."""
    train: Mapping[str, int] = {r.id: r.cars * r.riders_per_car for r in network.routes}
    service: Counter[str] = Counter()
    for segment in network.segments:
        for station in segment.start, segment.end:
            service[station] += segment.trains * train[segment.route]
    return [service[station.id] for station in network.stations]
