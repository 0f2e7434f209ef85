"""The planner's procedure: what more trains, or a new link, would do for everyone."""

from forkyard.kit import BadInput, Run, procedure
from scenarios.transit.models.answers import Figures, ImprovementResult
from scenarios.transit.models.requests import Improvement, PlanRequest
from scenarios.transit.models.wording import scaled_note
from scenarios.transit.procedures.proposing import Appraisal, propose_plans
from scenarios.transit.tools.impact import what_it_carries, where_they_go
from scenarios.transit.tools.plans import find_improvements


@procedure("Improve the network")
def improve(run: Run, asked: Improvement) -> ImprovementResult:
    """Test more trains or a new link of your own, beside more trains on the fullest routes."""
    detours, capacity = run.call(where_they_go).data, run.call(what_it_carries).data
    options = run.call(find_improvements).data
    own = PlanRequest(trains=asked.trains, new_links=asked.new_links)
    if own == PlanRequest() and not options.plans:
        raise BadInput("No route has room for more trains. Raise the track's limit, or add a link.")
    before = Figures.of(detours, capacity, options.buses)
    appraisal = Appraisal(before, options.weights, options.assumed, "benefit")
    plans = propose_plans(run, appraisal, own, options.plans, steer=False)
    best = plans[0]
    verdict = (
        ""
        if (best.benefit or 0) > 0
        else " At the declared rates, it costs more than that is worth."
    )
    return ImprovementResult(
        summary=(
            f"{'Best of the plans' if len(plans) > 1 else 'The plan'}: {best.title}. It saves "
            f"{best.rider_minutes_saved:,} rider-minutes an hour ({detours.demand} demand)."
            f"{scaled_note(detours.hour_share)}{verdict}"
        ),
        demand=detours.demand,
        hour_share=detours.hour_share,
        assumed=options.assumed,
        plans=plans,
        decision_id=best.decision_id,
    )
