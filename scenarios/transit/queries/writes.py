"""The writes that change a sandbox. Logs hold these, so a change needs a new version.

A bundle may name any parameters, so the models bound them and the guards check them.
"""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from forkyard.kit import Arguments, Row, Text, Write
from forkyard.kit.wording import counted
from scenarios.transit.models.answers import MAX_SEGMENTS, BusLink, Service, TrainChanges
from scenarios.transit.models.assumptions import AssumptionChanges, in_words
from scenarios.transit.models.network import Direction, Steering
from scenarios.transit.models.requests import FULL_SERVICE, MAX_LEGS, MAX_ROUTES, MAX_STOPS
from scenarios.transit.models.wording import listing
from scenarios.transit.queries.paths import SECOND


class CloseParameters(Arguments):
    routes: list[Text] = Field(min_length=1, max_length=MAX_ROUTES)
    start: Text
    end: Text
    via: Text | None = Field(None, exclude_if=lambda via: not via)
    peak_toward: Text
    segments: list[tuple[int, Text, Direction]] = Field(max_length=MAX_SEGMENTS)
    """Each one's id, the station that it leaves, and its direction."""
    signs: list[Text] = Field([], max_length=MAX_ROUTES, exclude_if=lambda signs: not signs)
    """What the routes are called, where that is not their ids."""

    @model_validator(mode="after")
    def _peak_is_an_end(self) -> Self:
        if self.peak_toward not in (self.start, self.end):
            raise ValueError("peak_toward must be the start or the end")
        return self


Seconds = Annotated[int, Field(ge=0, lt=2**16)]
Percent = Annotated[int, Field(ge=0, lt=FULL_SERVICE)]


class SegmentChange(Arguments):
    id: int
    start: Text
    direction: Direction | None
    """None once it is back to its full service."""
    service: Annotated[int, Field(ge=1, lt=FULL_SERVICE)] | None
    delay: Seconds
    weight: Annotated[int, Field(ge=1, lt=2**50)] | None
    """The weight of its ride, or None if riders can't take it."""


class Changes(Arguments):
    """What differs between one set of closures and the next."""

    changed: list[SegmentChange] = Field(max_length=MAX_SEGMENTS)
    waits: list[tuple[Text, Text, Seconds]] = Field(max_length=MAX_SEGMENTS)
    """Each platform's station and route, and how much longer boarding takes there."""


class DisruptParameters(CloseParameters, Changes):
    service: Percent


class ReopenParameters(Changes):
    closures: list[int] = Field(min_length=1, max_length=MAX_SEGMENTS)
    withdrawn: list[Text] | None = Field(max_length=MAX_SEGMENTS)
    """The stations whose shuttles end, set once nothing is closed. The advice ends too."""


class WithdrawalParameters(ReopenParameters):
    trains: TrainChanges
    """Takes off the trains that were added for the closures."""


class Adoption(Arguments):
    links: list[BusLink] = Field(max_length=2 * MAX_LEGS * (MAX_STOPS + 1))
    steering: Steering

    @model_validator(mode="after")
    def _links_come_in_pairs(self) -> Self:
        _check_pairs(self.links)
        return self


class ServiceAdoption(Adoption):
    service: Service

    @model_validator(mode="after")
    def _lines_have_their_stops(self) -> Self:
        _check_pairs(self.service.new_links)
        stops = [(stop.station, stop.line) for stop in self.service.stops]
        ends = {(link.start, link.line) for link in self.links if link.line}
        if sorted(stops) != sorted(ends) or any(link.line for link in self.service.new_links):
            raise ValueError("a leg with stops needs one platform at each")
        return self


def _check_pairs(links: list[BusLink]) -> None:
    out = [(link.id + 1, link.end, link.start, link.line) for link in links[::2]]
    if out != [(link.id, link.start, link.end, link.line) for link in links[1::2]]:
        raise ValueError("each link must be followed by its way back")


def _closed(closing: CloseParameters, result: Row) -> str:
    routes = listing(closing.signs or closing.routes)
    return f"Closed the {routes} between {result['first']} and {result['last']}"


def _disrupted(change: DisruptParameters, result: Row) -> str:
    if not change.service:
        return _closed(change, result)
    ends = f"between {result['first']} and {result['last']}"
    routes = listing(change.signs or change.routes)
    return f"Cut the {routes} {ends} to {change.service}% of its trains"


def _reopened(change: ReopenParameters, result: Row) -> str:
    stretches = counted(result["reopened"], "stretch", "stretches")
    return f"Reopened {stretches}{', and withdrew the shuttles' if change.withdrawn else ''}"


def _adopted(_: Adoption, result: Row) -> str:
    if not result["legs"]:
        return "Approved steering, with no new buses"
    buses = counted(result["buses"], "bus", "buses")
    return f"Approved {' and '.join(result['bridges'][::2])}, {buses} an hour"


def _adopted_service(plan: ServiceAdoption, result: Row) -> str:
    legs = {link.line or link.id: link.buses for link in plan.links[::2]}
    buses = counted(sum(legs.values()), "bus", "buses")
    parts = [f"{counted(len(legs), 'shuttle')} with {buses} an hour"] * bool(legs)
    parts += [
        f"{counted(int(n), 'more train')} an hour on the {sign}"
        for n, sign in zip(result["trains"], result["signs"], strict=True)
    ]
    parts += [counted(len(plan.service.new_links) // 2, "new link")] * bool(plan.service.new_links)
    return f"Approved {listing(parts)}"


# algo.SPpaths can't filter by property, so a closed segment loses its edge in the platform layer.
CLOSE = Write(
    "transit.close",
    CloseParameters,
    """
    MATCH (first:Station {id: $start})
    WITH seq, first
    MATCH (last:Station {id: $end})
    UNWIND $segments AS segment
    MATCH (a:Station {id: segment[1]})-[runs:RUNS]->()
    WHERE runs.id = segment[0] AND runs.closed IS NULL
    OPTIONAL MATCH (a)-[:MOVE]->(:Platform)-[ride:MOVE]->() WHERE ride.link = segment[0]
    SET runs.closed = segment[2]
    DELETE ride
    WITH seq, first.name AS first, last.name AS last, count(runs) AS newly_closed
    CREATE (:Closure {id: seq, routes: $routes, start: $start, end: $end,
                      peak_toward: $peak_toward, segments: [s IN $segments | s[0]]})
    RETURN {newly_closed: newly_closed, first: first, last: last} AS result
    """,
    says=_closed,
)

# Follows a WITH that keeps <kept>. A row of nulls stands in for an empty list.
_CHANGE = f"""
    UNWIND CASE size($changed) WHEN 0 THEN [null] ELSE $changed END AS change
    WITH <kept>, change, coalesce(change.start, '') AS start
    OPTIONAL MATCH (:Station {{id: start}})-[runs:RUNS]->(b) WHERE runs.id = change.id
    OPTIONAL MATCH (:Station {{id: start}})-[:MOVE]->(p:Platform) WHERE p.route = runs.route
    OPTIONAL MATCH (b)-[:MOVE]->(q:Platform) WHERE q.route = runs.route
    OPTIONAL MATCH (p)-[ride:MOVE]->(q)
    SET runs.closed = change.direction, runs.service = change.service,
        runs.delay = CASE WHEN change.delay > 0 THEN change.delay END
    DELETE ride
    FOREACH (_ IN CASE WHEN change.weight IS NULL OR q IS NULL THEN [] ELSE [1] END |
      CREATE (p)-[:MOVE {{link: change.id, weight: change.weight}}]->(q))
    WITH <kept>, count(runs) AS changed
    UNWIND CASE size($waits) WHEN 0 THEN [['', '', 0]] ELSE $waits END AS wait
    WITH <kept>, changed, wait, wait[0] AS station
    OPTIONAL MATCH (:Station {{id: station}})-[board:MOVE]->(p:Platform) WHERE p.route = wait[1]
    SET board.weight = board.weight + (wait[2] - coalesce(board.delay, 0)) * {SECOND},
        board.delay = CASE WHEN wait[2] > 0 THEN wait[2] END
    WITH <kept>, changed, count(board) AS waits
"""

# Where service is reduced, a change to one stretch moves the waits on its neighbours.
DISRUPT = Write(
    "transit.disrupt",
    DisruptParameters,
    """
    MATCH (a:Station {id: $start})
    WITH seq, a.name AS first
    MATCH (b:Station {id: $end})
    WITH seq, first, b.name AS last"""
    + _CHANGE.replace("<kept>", "seq, first, last")
    + """\
    CREATE (:Closure {id: seq, routes: $routes, start: $start, end: $end, service: $service,
                      peak_toward: $peak_toward, segments: [s IN $segments | s[0]]})
    RETURN {changed: changed, first: first, last: last} AS result
    """,
    says=_disrupted,
)

_REOPEN = (
    """
    CREATE (:Reopening {id: seq, closures: $closures})
    WITH seq, size($closures) AS reopened"""
    + _CHANGE.replace("<kept>", "seq, reopened")
    + """\
    UNWIND coalesce($withdrawn, []) + [''] AS key
    OPTIONAL MATCH (a:Station {id: key})-[bus:BUS]->(b)
    OPTIONAL MATCH (a)-[ride:MOVE]->(b) WHERE ride.link = bus.id
    DELETE bus, ride
    WITH seq, reopened, changed, count(key) AS stations
    FOREACH (_ IN CASE WHEN $withdrawn IS NULL THEN [] ELSE [1] END |
      CREATE (:Plan {id: seq, stood_down: true}))<then>
    RETURN {reopened: reopened, changed: changed} AS result
    """
)

# Follows a WITH that keeps <kept>, and sets what <trains> says.
_SET_TRAINS = f"""
    UNWIND <trains>.added + [[-1, '', 0]] AS extra
    WITH <kept>, extra, extra[1] AS start
    OPTIONAL MATCH (:Station {{id: start}})-[runs:RUNS]->() WHERE runs.id = extra[0]
    SET runs.added = CASE WHEN extra[2] > 0 THEN extra[2] END
    WITH <kept>, count(runs) AS segments
    UNWIND <trains>.saved + [['', '', 0]] AS wait
    WITH <kept>, wait, wait[0] AS station
    OPTIONAL MATCH (:Station {{id: station}})-[board:MOVE]->(p:Platform) WHERE p.route = wait[1]
    SET board.weight = board.weight - (wait[2] - coalesce(board.saved, 0)) * {SECOND},
        board.saved = CASE WHEN wait[2] > 0 THEN wait[2] END
    WITH <kept>, count(board) AS platforms"""

_WITHDRAW = """
    WITH reopened, changed
    UNWIND coalesce($withdrawn, []) + [''] AS key
    OPTIONAL MATCH (:Station {id: key})-[:MOVE]->(stop:Platform) WHERE stop.shuttle
    DETACH DELETE stop
    WITH reopened, changed, count(*) AS stops""" + _SET_TRAINS.replace(
    "<kept>", "reopened, changed"
).replace("<trains>", "$trains")

_REOPEN_V1 = Write(
    "transit.reopen", ReopenParameters, _REOPEN.replace("<then>", ""), says=_reopened
)
REOPEN = Write(
    "transit.reopen",
    WithdrawalParameters,
    _REOPEN.replace("<then>", _WITHDRAW),
    version=2,
    says=_reopened,
)

ASSUME = Write(
    "transit.assume",
    AssumptionChanges,
    """
    CREATE (:AssumptionChange {id: seq, stranded_minutes: $stranded_minutes,
            crowding_minutes: $crowding_minutes, max_bridge_meters: $max_bridge_meters,
            bus_kmh: $bus_kmh, track_trains: $track_trains, bus_cost: $bus_cost,
            train_cost: $train_cost, hour_value: $hour_value})
    RETURN {changed: true} AS result
    """,
    says=lambda changes, _: in_words(dict(changes)),
)

_ADOPT = """
    UNWIND CASE size($links) WHEN 0 THEN [null] ELSE $links END AS link
    WITH seq, link, coalesce(link.start, '') AS start, coalesce(link.end, '') AS finish
    OPTIONAL MATCH (a:Station {id: start})
    OPTIONAL MATCH (b:Station {id: finish})
    FOREACH (_ IN CASE WHEN link IS NULL THEN [] ELSE [1] END |
      CREATE (a)-[:BUS {id: link.id, plan: seq, buses: link.buses, meters: link.meters,
                        seconds: link.seconds, capacity: link.capacity, load: 0}]->(b),
             (a)-[:MOVE {link: link.id, weight: link.weight}]->(b))
    WITH seq, count(link) / 2 AS legs, toInteger(sum(link.buses)) / 2 AS buses,
         collect(a.name + ' ↔ ' + b.name) AS bridges
    CREATE (<plan>:Plan {id: seq, alert_stations: $steering.alert_stations,
                   avoid: $steering.avoid, prefer: $steering.prefer})<then>
    RETURN {plan: seq, legs: legs, buses: buses, bridges: bridges} AS result
    """

_HAND_OFF = """
    CREATE (plan)-[:HANDED_OFF]->(:Desk {plan: seq})"""

# No tool makes this write. Forks rehearse it and runs propose it, so riders hear only of approvals.
ADOPT_PLAN = Write(
    "transit.adopt_plan",
    Adoption,
    _ADOPT.replace("<plan>", "plan").replace("<then>", _HAND_OFF),
    version=2,
    says=_adopted,
    for_approval=True,
)

# Nothing runs version 1, but exported runs name its Cypher by hash in their forks' evidence.
_ADOPT_PLAN_V1 = replace(
    ADOPT_PLAN, cypher=_ADOPT.replace("<plan>", "").replace("<then>", ""), version=1
)

# The same, for a plan that has stops on the way, more trains or new links.
ADOPT_SERVICE = Write(
    "transit.adopt_service",
    ServiceAdoption,
    """
    UNWIND $service.stops + [{station: ''}] AS stop
    WITH seq, stop, stop.station AS key
    OPTIONAL MATCH (s:Station {id: key})
    FOREACH (_ IN CASE WHEN s IS NULL THEN [] ELSE [1] END |
      CREATE (s)-[:MOVE {weight: stop.board}]->(p:Platform {route: stop.line, shuttle: true}),
             (p)-[:MOVE {weight: stop.alight}]->(s))
    WITH seq, count(s) AS stops
    UNWIND $links + $service.new_links + [{start: '', end: ''}] AS link
    WITH seq, link, link.start AS start, link.end AS finish,
         link.id IN [each IN $links | each.id] AS is_bus
    OPTIONAL MATCH (a:Station {id: start})
    OPTIONAL MATCH (b:Station {id: finish})
    OPTIONAL MATCH (a)-[:MOVE]->(p:Platform) WHERE p.route = link.line
    OPTIONAL MATCH (b)-[:MOVE]->(q:Platform) WHERE q.route = link.line
    WITH seq, link, is_bus, a, b, coalesce(p, a) AS leaving, coalesce(q, b) AS reaching,
         CASE WHEN a IS NULL OR b IS NULL THEN [] ELSE [1] END AS once
    FOREACH (_ IN CASE WHEN is_bus THEN once ELSE [] END |
      CREATE (a)-[:BUS {id: link.id, plan: seq, buses: link.buses, meters: link.meters, load: 0,
                        seconds: link.seconds, capacity: link.capacity, line: link.line}]->(b))
    FOREACH (_ IN CASE WHEN is_bus THEN [] ELSE once END |
      CREATE (a)-[:LINK {id: link.id, plan: seq, buses: link.buses, meters: link.meters, load: 0,
                         seconds: link.seconds, capacity: link.capacity}]->(b))
    FOREACH (_ IN once | CREATE (leaving)-[:MOVE {link: link.id, weight: link.weight}]->(reaching))
    WITH seq, count(a) AS links"""
    + _SET_TRAINS.replace("<kept>", "seq").replace("<trains>", "$service")
    + """
    UNWIND $service.trains + [{route: ''}] AS extra
    WITH seq, extra, extra.route AS key
    OPTIONAL MATCH (r:Route {id: key})
    FOREACH (_ IN CASE WHEN r IS NULL THEN [] ELSE [1] END |
      CREATE (:ExtraTrains {plan: seq, route: key, trains: extra.trains,
                            lasting: $service.lasting}))
    WITH seq, collect(r.label) AS signs,
         collect(CASE WHEN r IS NOT NULL THEN extra.trains END) AS trains
    CREATE (:Plan {id: seq, alert_stations: $steering.alert_stations, avoid: $steering.avoid,
                   prefer: $steering.prefer})-[:HANDED_OFF]->(:Desk {plan: seq})
    RETURN {plan: seq, signs: signs, trains: trains} AS result
    """,
    says=_adopted_service,
    for_approval=True,
)


def adoption(
    links: list[BusLink], service: Service | None, steering: Steering
) -> tuple[Write[Any], Adoption]:
    """The write that puts a plan in place, and its parameters."""
    if service is None:
        return ADOPT_PLAN, Adoption(links=links, steering=steering)
    return ADOPT_SERVICE, ServiceAdoption(links=links, steering=steering, service=service)
