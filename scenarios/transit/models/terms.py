"""Limits, and names for plain types."""

from typing import Literal

from forkyard.kit import among

STATIONS = among("stations")

MAX_ROUTES = 40
MAX_LEGS = 2
MAX_BUSES = 120
MAX_STRETCHES = 10
FULL_SERVICE = 100

StationId = str
RouteId = str
LinkId = int
DemandLabel = Literal["modelled", "fitted", "measured"]
Direction = Literal["peak", "reverse"]
LinkKind = Literal["segment", "walk", "bus"]
Fault = Literal["capacity", "conservation", "value", "augmenting_path"]
