"""The options of an import."""

import datetime
from typing import Literal

from pydantic import Field

from forkyard.kit import Arguments, Text


class Options(Arguments):
    title: Text | None = Field(None, description="By default, the agency's name.")
    date: datetime.date | None = Field(
        None,
        ge=datetime.date(1900, 1, 8),
        description="YYYY-MM-DD. By default, a typical weekday of the feed.",
    )
    hour: int = Field(8, ge=0, le=23, description="The hour of departures.")
    modes: list[Text] = Field(
        ["rail"],
        min_length=1,
        max_length=100,
        description="GTFS route types, or rail, metro, tram, train, bus, ferry, all.",
    )
    routes: list[Text] = Field(
        [], max_length=1000, description="Only these routes, by sign or id. By default, all."
    )
    area: Text | None = Field(None, description="Only what runs inside WEST,SOUTH,EAST,NORTH.")
    separate_stops: bool = Field(
        False, description="Don't join a station's stops, or a line's routes, by name and nearness."
    )
    capacity: list[Text] = Field(
        [], max_length=1000, description="Riders a vehicle, by route or mode: L=1160, tram=200."
    )
    keep_express: bool = Field(False, description="Keep a variant such as 6X apart from the 6.")
    rows: Literal["origins", "destinations"] | None = Field(
        None, description="What a matrix's rows are. By default, as its corner says, else origins."
    )
    hour_share: float | None = Field(
        None, gt=0, le=1, description="The hour's share of a file that holds a day, such as 0.1."
    )
    min_riders: float | None = Field(
        None,
        ge=0,
        le=1000,
        description="Leave out pairs with fewer riders. By default 0, or 2 for a large fit.",
    )
    riders: int | None = Field(
        None, ge=1, le=10**7, description="Riders an hour, where demand is modelled."
    )
