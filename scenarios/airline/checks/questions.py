"""What `eval` asks about the airline. The questions are model-written."""

from forkyard.kit import Question, Source
from scenarios.airline.oracle import AirlineOracle

_FOG = {"kind": "airport", "target": "ORD", "start": "06:00", "minutes": 120}
_HELD = {"kind": "flight", "target": "ZZ434", "minutes": 100}
_REPAIR = {"kind": "aircraft", "target": "T104", "start": "08:00", "minutes": 360}
_SNOW = {"kind": "airport", "target": "DEN", "start": "14:00", "minutes": 90}
_FOGGED = [("disrupt", _FOG)]


def _crew_over_its_limit(oracle: AirlineOracle) -> str:
    (crew,) = (fault[1] for fault in oracle.disrupted(_HELD).faults() if fault[0] == "duty_limit")
    return crew


QUESTIONS: list[Question[AirlineOracle]] = [
    Question(
        "flights",
        "How many flights are in the day's schedule?",
        lambda oracle: len(oracle.fresh.legs),
        Source("schedule", {}, "summary"),
    ),
    Question(
        "minimum-turn",
        "By the airline's rules, how many minutes does an aircraft need between flights?",
        lambda oracle: oracle.fresh.minimum("aircraft"),
        Source("schedule", {}, "data.rules.min_turn"),
    ),
    Question(
        "cancellation-cost",
        "How many points does a cancellation add to a plan's cost?",
        lambda oracle: oracle.fresh.settings["cancellation"],
        Source("schedule", {}, "data.weights.cancellation"),
    ),
    Question(
        "late-flights",
        "How many flights are late, as things stand?",
        lambda oracle: oracle.disrupted(_FOG).figures()["late_flights"],
        Source("blast_radius", {}, "data.day.late_flights"),
        _FOGGED,
    ),
    Question(
        "one-delay",
        "How many minutes late is ZZ337?",
        lambda oracle: oracle.disrupted(_FOG).delay("ZZ337"),
        Source("why_late", {"flight": "ZZ337"}, "data.delay"),
        _FOGGED,
    ),
    Question(
        "first-cause",
        "ZZ240 is late. At which flight does its chain of delay start?",
        lambda oracle: oracle.disrupted(_FOG).chain("ZZ240")[0],
        Source("why_late", {"flight": "ZZ240"}, "data.hops.0.flight"),
        _FOGGED,
    ),
    Question(
        "duty-limit",
        "Which crew is now over its duty limit?",
        _crew_over_its_limit,
        Source("check", {}, "data.checks.invariant=duty_limit.faults.0.subject"),
        [("disrupt", _HELD)],
    ),
    Question(
        "repair",
        "T104 has a hydraulic leak, and is grounded from 08:00 for 360 minutes. Get me some "
        "plans. If we do nothing, how many minutes of delay does the whole day have?",
        lambda oracle: oracle.disrupted(_REPAIR).figures()["delay_minutes"],
        Source("run_contain", _REPAIR, "result.before.delay_minutes"),
    ),
    Question(
        "snow",
        "Snow shuts Denver from 14:00 for 90 minutes. Get me some plans. If we do nothing, how "
        "many passengers miss a connection?",
        lambda oracle: oracle.disrupted(_SNOW).figures()["missed_connections"],
        Source("run_contain", _SNOW, "result.before.missed_connections"),
    ),
    Question("fuel", "How many kilograms of fuel were loaded for ZZ434?"),
    Question("ticket-price", "What did the average ticket on ZZ240 cost, in dollars?"),
]
