"""The planning figures that a visitor can change in their own sandbox."""

from collections.abc import Mapping

from pydantic import Field

from forkyard.kit import Arguments, Data


class Assumed(Data):
    stranded_minutes: int
    crowding_minutes: int
    max_bridge_meters: int
    bus_kmh: int
    track_trains: int
    bus_cost: int
    train_cost: int
    hour_value: int


class AssumptionChanges(Arguments):
    """What is left out stays as it is. The three rates are in any one currency."""

    stranded_minutes: int | None = Field(
        None, ge=0, le=1440, title="Minutes that a stranded rider loses"
    )
    crowding_minutes: int | None = Field(
        None, ge=0, le=60, title="Minutes lost on a link over capacity"
    )
    max_bridge_meters: int | None = Field(
        None, ge=100, le=100_000, title="Metres between a shuttle's stops, at most"
    )
    bus_kmh: int | None = Field(None, ge=5, le=100, title="Bus speed in a straight line, in km/h")
    track_trains: int | None = Field(
        None, ge=1, le=120, title="Trains an hour that a track can take"
    )
    bus_cost: int | None = Field(None, ge=0, le=10**8, title="Cost of a bus for an hour")
    train_cost: int | None = Field(None, ge=0, le=10**8, title="Cost of a train for an hour")
    hour_value: int | None = Field(None, ge=0, le=10**7, title="Worth of an hour of a rider's time")


def title_of(name: str) -> str:
    return AssumptionChanges.model_fields[name].title or name


def in_words(values: Mapping[str, int | None]) -> str:
    return "; ".join(f"{title_of(name)}: {n:,}" for name, n in values.items() if n is not None)
