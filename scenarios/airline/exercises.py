"""Five exercises in containing delay, easiest first. Each grades the sandbox as it stands."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from forkyard.kit import Arguments, Check, Exercise, Learner, NoArguments, Reader, Text, exercise
from forkyard.kit.wording import listing, minutes_of
from scenarios.airline import exercise_variants as drawn
from scenarios.airline.analysis.cascade import measure
from scenarios.airline.analysis.day import Day
from scenarios.airline.analysis.invariants import failed_checks, run_checks
from scenarios.airline.exercise_variants import MAX_ACTIONS, SMALL_DELAY
from scenarios.airline.models.requests import Disruption, Probe, Radius, WhichFlight
from scenarios.airline.procedures.containment import PRESETS
from scenarios.airline.queries import reads
from scenarios.airline.tools.delays import blast_radius, fragile_hand_offs, why_late

Json = dict[str, Any]

EXAMPLE_AIR = ["example-air"]
FOG, _, CREW_LIMIT = (dict(preset.arguments) for preset in PRESETS)
TRACED = "ZZ169"
PERCENT_SAVED = 20
IN_FOG: Json = {
    "disruption": FOG,
    "what": f"Start with the preset “{PRESETS[0].title}”",
    "traced": TRACED,
    "percent": PERCENT_SAVED,
    "actions": MAX_ACTIONS,
}
TIRED: Json = {
    "disruption": CREW_LIMIT,
    "what": f"Start with the preset “{PRESETS[2].title}”",
    "cancellations": 0,
}


def _only_disruption(day: Day, variant: Json, points: int) -> Check:
    asked = Disruption(**variant["disruption"])
    starts = minutes_of(asked.start) if asked.start else day.flight(asked.target).departs
    wanted = asked.kind, asked.target, starts, starts + asked.minutes
    found = [(each.kind, each.target, each.starts, each.ends) for each in day.disruptions]
    if wanted not in found:
        return Check(False, points, f"{variant['what']}.")
    return Check(len(found) == 1, points, "Something else is disrupted too. Lift it, or reset.")


def _passes_checks(day: Day, points: int) -> Check:
    usual = Day(day.world.template()).rules
    if day.rules.duty_limit > usual.duty_limit:
        return Check(False, points, f"Put the duty limit back to {usual.duty_limit} minutes.")
    if day.rules.max_delay > usual.max_delay:
        return Check(False, points, f"Put the delay limit back to {usual.max_delay} minutes.")
    failed = failed_checks(run_checks(day.world))
    return Check(not failed, points, f"The day still fails {listing(failed)}.")


def _fog(learner: Learner, *, variant: Json = IN_FOG) -> None:
    learner.tool("disrupt", variant["disruption"])


@exercise(
    "Fog in the hub",
    hint="It is the first preset. Disruptions add up, so reset if you have made another.",
    solution=_fog,
    variants=drawn.FOG,
    datasets=EXAMPLE_AIR,
)
def fog_the_hub(world: Reader, _: NoArguments, *, variant: Json = IN_FOG) -> Iterator[Check]:
    """Close ORD from 06:00 to 08:00, and nothing else. Watch how long after the fog has lifted
    flights are still late.
    """
    yield _only_disruption(Day(world), variant, 10)


class Tracing(Arguments):
    first_flight: Text = Field(title="The flight where its delay starts")
    crew_hand_offs: int = Field(ge=0, le=1000, title="Hand-offs on the way that a crew makes")
    slack: int = Field(ge=0, le=10**6, title="Minutes of slack on the whole way")


def _trace(learner: Learner, *, variant: Json = IN_FOG) -> Json:
    _fog(learner, variant=variant)
    hops = learner.tool("why_late", {"flight": variant.get("traced")})["data"]["hops"]
    return {
        "first_flight": hops[0]["flight"],
        "crew_hand_offs": sum(hop["via"] == "crew" for hop in hops),
        "slack": sum(hop["slack"] for hop in hops[1:]),
    }


@exercise(
    "Trace a delay",
    hint=f"Find {TRACED} on the chart. Its chain lists each hand-off, with its slack.",
    solution=_trace,
    variants=drawn.TRACE,
    datasets=EXAMPLE_AIR,
)
def trace_a_delay(world: Reader, response: Tracing, *, variant: Json = IN_FOG) -> Iterator[Check]:
    """With the morning fog and no plan, ZZ169 is still late in the evening. Follow its delay back
    to where it starts.
    """
    day = Day(world)
    fog = _only_disruption(day, variant, 1)
    if fog.met and world.read(reads.PLANS):
        fog = Check(False, 1, "A plan has changed the chain. Rewind to before it.")
    yield fog
    if fog.met:
        first, *rest = why_late(world, WhichFlight(flight=variant.get("traced"))).data.hops
        named = day.flight(response.first_flight, "first_flight").id
        yield Check(named == first.flight, 3, f"The delay doesn't start with {named}.")
        crews = sum(hop.via == "crew" for hop in rest)
        yield Check(response.crew_hand_offs == crews, 3, "Count the crew's hand-offs again.")
        slack = sum(hop.slack or 0 for hop in rest)
        yield Check(response.slack == slack, 3, "Add up the slack of every hand-off in the chain.")


def _hit_the_weak_link(learner: Learner, *, variant: Json | None = None) -> None:
    worst = learner.tool("fragile_hand_offs", {"minutes": SMALL_DELAY})["data"]["hand_offs"]
    flight = variant["flight"] if variant else worst[0]["inbound"]
    learner.tool("disrupt", {"kind": "flight", "target": flight, "minutes": SMALL_DELAY})


@exercise(
    "Find the weak link",
    hint="The most fragile hand-offs have little slack, and so do all that follow them.",
    solution=_hit_the_weak_link,
    variants=drawn.WEAK_LINK,
)
def find_the_weak_link(
    world: Reader, _: NoArguments, *, variant: Json | None = None
) -> Iterator[Check]:
    """Hold one flight for at most 45 minutes, and cause as much knock-on delay as passes through
    the airline's most fragile hand-off.
    """
    day = Day(world)
    held = day.disruptions
    one = (
        len(held) == 1 and held[0].kind == "flight" and held[0].ends - held[0].starts <= SMALL_DELAY
    )
    if one and variant and day.flights[held[0].target].tail != variant["tail"]:
        yield Check(False, 3, f"Hold a flight of {variant['tail']}.")
        return
    yield Check(one, 3, f"Hold one flight, for at most {SMALL_DELAY} minutes, and nothing else.")
    if one:
        caused = blast_radius(world, Radius()).data.knock_on_minutes
        most = variant["reach"] if variant else _through_the_weakest(world)
        reason = f"You caused {caused:,} knock-on minutes. Another flight would cause more."
        yield Check(caused >= most, 7, reason)


def _through_the_weakest(world: Reader) -> int:
    worst = fragile_hand_offs(world, Probe(minutes=SMALL_DELAY, most=1)).data.hand_offs
    return worst[0].minutes if worst else 0


def _passing(learner: Learner, variant: Json) -> list[Json]:
    plans = learner.run("contain", variant["disruption"])["result"]["plans"]
    return [plan for plan in plans if plan["verified"]]


def _relieve(learner: Learner, *, variant: Json = TIRED) -> None:
    plans = _passing(learner, variant)
    learner.approve(min(plans, key=lambda plan: plan["after"]["cancellations"])["decision_id"])


@exercise(
    "Keep the crew legal",
    hint="The check's row names the crew. A reserve can take over wherever one is based.",
    solution=_relieve,
    variants=drawn.CREW,
    datasets=EXAMPLE_AIR,
)
def keep_the_crew_legal(world: Reader, _: NoArguments, *, variant: Json = TIRED) -> Iterator[Check]:
    """Run “A crew near its limit”. Approve a plan that passes all four checks, and cancels
    nothing.
    """
    day = Day(world)
    yield (ready := _only_disruption(day, variant, 2))
    if ready.met:
        yield (passing := _passes_checks(day, 5))
        if passing.met:
            cancelled = measure(world, day.weights).cancellations
            reason = "You have cancelled too many flights. Rewind, and keep more."
            yield Check(cancelled <= variant["cancellations"], 3, reason)


def _contain(learner: Learner, *, variant: Json = IN_FOG) -> None:
    light = (p for p in _passing(learner, variant) if len(p["actions"]) <= variant["actions"])
    learner.approve(min(light, key=lambda plan: plan["after"]["delay_minutes"])["decision_id"])


@exercise(
    "Contain the fog, with a light hand",
    hint="The cheapest plan makes too many changes. Compare the smaller ones, or build your own.",
    solution=_contain,
    variants=drawn.CONTAIN,
    datasets=EXAMPLE_AIR,
)
def contain_the_fog(world: Reader, _: NoArguments, *, variant: Json = IN_FOG) -> Iterator[Check]:
    """After the morning fog, pass all four checks and cut the day's delay by a fifth, with at most
    eight actions in all.
    """
    day = Day(world)
    yield (ready := _only_disruption(day, variant, 1))
    if not ready.met:
        return
    yield (passing := _passes_checks(day, 3))
    if passing.met:
        plans = world.read(reads.PLANS)
        saved, actions = (sum(plan[key] for plan in plans) for key in ("minutes_saved", "actions"))
        percent = 100 * saved // max(1, saved + measure(world, day.weights).delay_minutes)
        yield Check(percent >= variant["percent"], 3, f"You have cut the delay by {percent}%.")
        yield Check(actions <= variant["actions"], 3, f"You have used {actions} actions.")


EXERCISES: list[Exercise[Any]] = [
    fog_the_hub,
    trace_a_delay,
    find_the_weak_link,
    keep_the_crew_legal,
    contain_the_fog,
]
