"""What differs from seat to seat in each exercise. A goal is one that a suggested plan reaches."""

from collections import Counter
from typing import Any, cast

from forkyard.kit import VARIANTS, Reader, Variants, World
from forkyard.kit.wording import clock
from scenarios.airline.analysis.day import Day
from scenarios.airline.models.answers import Trial
from scenarios.airline.models.requests import Disruption, PlanRequest, Probe, Search
from scenarios.airline.tools.changes import disrupt
from scenarios.airline.tools.delays import fragile_hand_offs
from scenarios.airline.tools.plans import find_plans, try_plan

Json = dict[str, Any]

SMALL_DELAY = 45
MAX_ACTIONS = 8
CLOSED_MINUTES = 90
OVER_THE_LIMIT = 40
LAST_HOUR = 16


def _closures(template: Reader) -> list[Json]:
    """The busiest hours at an airport, while there is still a day for the delay to spread in."""
    day = Day(template)
    flown = (each for each in day.flights.values() if each.status == "scheduled")
    counts = Counter((each.origin, each.departs // 60) for each in flown)
    busiest = sorted(counts, key=lambda each: (each[1] > LAST_HOUR, -counts[each], each))
    found = []
    for airport, hour in busiest[:VARIANTS]:
        start = clock(60 * hour)
        closed = {"kind": "airport", "target": airport, "start": start, "minutes": CLOSED_MINUTES}
        what = f"the airport {airport} for {CLOSED_MINUTES} minutes from {start}"
        found.append({"disruption": closed, "what": f"Close {what}"})
    return found


def _fragile_aircraft(template: Reader) -> list[Json]:
    day, found = Day(template), dict[str, Json]()
    for each in fragile_hand_offs(template, Probe(minutes=SMALL_DELAY, most=100)).data.hand_offs:
        if tail := day.flights[each.inbound].tail:
            found.setdefault(tail, {"tail": tail, "flight": each.inbound, "reach": each.minutes})
    first = next(each for each in day.flights.values() if each.tail and each.status == "scheduled")
    return list(found.values()) or [{"tail": first.tail, "flight": first.id, "reach": 0}]


def _passing_plans(template: Reader, disruption: Json) -> list[Trial]:
    with template.fork() as disrupted:
        disrupt(cast(World, disrupted), Disruption(**disruption))
        trials = []
        for actions in [*(idea.actions for idea in find_plans(disrupted, Search()).data.plans), []]:
            with disrupted.fork() as fork:
                trials.append(try_plan(fork, PlanRequest(actions=actions)).data)
    return [trial for trial in trials if trial.verified] or trials


def _tired_crew(template: Reader, number: int) -> Json:
    day = Day(template)
    flown = [each for each in day.flights.values() if each.status == "scheduled"]
    last = {each.crew or each.id: each for each in sorted(flown, key=lambda each: each.departs)}
    duty = {name: day.rostered(name) if name in day.crews else 0 for name in last}
    name = sorted(duty, key=lambda each: (-duty[each], each))[number % len(duty)]
    minutes = min(max(day.rules.duty_limit - duty[name], 0) + OVER_THE_LIMIT, day.rules.max_delay)
    held = {"kind": "flight", "target": last[name].id, "minutes": minutes}
    return {
        "disruption": held,
        "what": f"Hold the flight {last[name].id} for {minutes} minutes",
        "cancellations": min(each.after.cancellations for each in _passing_plans(template, held)),
    }


def _containable(template: Reader, number: int) -> Json:
    closure = FOG.draw(template, number)
    plans = _passing_plans(template, closure["disruption"])
    actions = max(MAX_ACTIONS, min(len(each.adoption.actions) for each in plans))
    light = (each for each in plans if len(each.adoption.actions) <= actions)
    best = min(light, key=lambda each: each.after.delay_minutes)
    percent = 100 * best.adoption.minutes_saved // max(best.before.delay_minutes, 1)
    return closure | {"actions": actions, "percent": percent * 4 // 5}


FOG = Variants.among(
    "Close an airport",
    "{what}, and nothing else. Watch how long afterwards flights are still late.",
    "Disruptions add up, so reset if you have made another.",
    _closures,
)
TRACE = Variants.among(
    "Trace a delay",
    "{what}, and approve no plan. The run's step “Why is this flight late” picks the flight that "
    "the delay takes most hand-offs to reach. Follow its delay back to where it starts.",
    "Its chain lists each hand-off, with its slack.",
    _closures,
)
WEAK_LINK = Variants.among(
    "Find the weak link",
    f"Hold one flight of the aircraft {{tail}} for at most {SMALL_DELAY} minutes, and cause as "
    "much knock-on delay as passes through the most fragile hand-off after any of its flights.",
    "The most fragile hand-offs have little slack, and so do all that follow them.",
    _fragile_aircraft,
)
CREW = Variants(
    "Keep the crew legal",
    "{what}, which tests its crew's duty limit. Approve a plan that passes all four checks, and "
    "cancels at most {cancellations} of the day's flights.",
    "The check's row names the crew. A reserve can take over wherever one is based.",
    _tired_crew,
)
CONTAIN = Variants(
    "Contain a closure, with a light hand",
    "{what}. Approve a plan that passes all four checks and cuts the day's delay by {percent}%, "
    "with at most {actions} actions in all.",
    "The cheapest plan may make too many changes. Compare the smaller ones, or build your own.",
    _containable,
)
