"""Tools that check the day, suggest plans and test them."""

from forkyard.kit import Answer, Fork, NoArguments, Reader, answered, tool, what_if
from forkyard.kit.wording import counted, listing
from scenarios.airline.analysis import invariants
from scenarios.airline.analysis.cascade import measure, propagate
from scenarios.airline.analysis.day import Day
from scenarios.airline.analysis.draft import PlanDraft, price_of
from scenarios.airline.analysis.planner import Planner
from scenarios.airline.analysis.suggestions import suggest_plans
from scenarios.airline.models.answers import Checks, Ideas, Trial
from scenarios.airline.models.requests import PlanRequest, Search
from scenarios.airline.queries.writes import ADOPT


@tool("Run the four checks", reusable=True)
def check(world: Reader, _: NoArguments) -> Answer[Checks]:
    """Duty limit, minimum turn, tail continuity and final status, on the day as it stands.

    Faults that the published day has too, and that are no worse now, are listed apart.
    """
    results, known = map(list, zip(*invariants.with_excused(world), strict=True))
    failed = invariants.failed_checks(results)
    verdict = f"Fails {listing(failed)}." if failed else "All four checks pass."
    data = Checks(passed=not failed, checks=results, known=known)
    return answered(verdict + invariants.excused_summary(results), data)


@tool("Search for plans", reusable=True)
def find_plans(world: Reader, search: Search) -> Answer[Ideas]:
    """Suggest plans of cancellations, spares, tail swaps, reserve crews and ferries.

    This is a heuristic, and may miss the best plan. Test each with try_plan.
    """
    day = Day(world)
    planner = Planner(day)
    found = Ideas(
        plans=suggest_plans(planner, search.plans),
        candidates=len(planner.moves),
        weights=day.weights,
    )
    moves = counted(found.candidates, "possible move")
    return answered(f"A heuristic made {counted(len(found.plans), 'plan')} from {moves}.", found)


@what_if("Test a plan", reusable=True)
def try_plan(fork: Fork, plan: PlanRequest) -> Answer[Trial]:
    """Apply a plan to a fork, reset to the schedule, propagate again, check and score it."""
    day = Day(fork)
    before = fork.once_per_run(("figures", day.version), lambda: measure(fork, day.weights))
    was_late = day.late
    adoption = PlanDraft(day, plan.actions).adoption()
    fork.write(ADOPT, adoption)
    late = propagate(fork, was_late)
    results = invariants.run_checks(fork)
    after = measure(fork, day.weights, price_of(plan.actions, day.weights))
    settled = {"late": late, "minutes_saved": before.delay_minutes - after.delay_minutes}
    trial = Trial(
        verified=not invariants.failed_checks(results),
        checks=results,
        before=before,
        after=after,
        adoption=adoption.model_copy(update=settled),
    )
    effect = (
        f"Delay goes from {before.delay_minutes:,} to {counted(after.delay_minutes, 'minute')}, "
        f"and the cost from {before.cost:,} to {after.cost:,}."
    )
    verdict = (
        "Verified."
        if trial.verified
        else f"Refused: it fails {listing(invariants.failed_checks(results))}."
    )
    return answered(f"{verdict} {effect}{invariants.excused_summary(results)}", trial)
