"""The controller's procedure, from the closure to a decision."""

from forkyard.kit import BadInput, Done, Preset, Run, procedure
from scenarios.transit.models import requests
from scenarios.transit.models.answers import ClosureResult, Figures
from scenarios.transit.models.network import Closed
from scenarios.transit.models.wording import scaled_note
from scenarios.transit.procedures.proposing import Appraisal, propose_plans
from scenarios.transit.tools.closures import close_stretch
from scenarios.transit.tools.impact import what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.plans import find_shuttles

PRESETS = [
    Preset(
        "l-train",
        "The L from Bedford Av to 8 Av",
        {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"},
        "The Canarsie Tube and the 14 St crosstown line.",
    ),
    Preset(
        "lexington-express",
        "The 4 and 5 from Grand Central to Brooklyn Bridge",
        {"routes": ["4", "5"], "from": "Grand Central", "to": "Brooklyn Bridge"},
        "The Lexington Avenue express tracks, with the 6 still running beside them.",
    ),
    Preset(
        "cranberry-tunnel",
        "The A and C from High St to Fulton St",
        {"routes": ["A", "C"], "from": "High St", "to": "Fulton St"},
        "The Cranberry Street Tunnel under the East River.",
    ),
]


@procedure("Close a stretch of line", PRESETS)
def closure(run: Run, incident: requests.Incident) -> ClosureResult:
    """Close stretches, measure the harm, test remedies on forks, and propose each, best first."""
    first = requests.Disruption(
        **incident.model_dump(include=set(requests.Disruption.model_fields))
    )
    closed = [run.call(close_stretch, stretch) for stretch in (first, *incident.also)]
    return _assess(run, requests.Review(rank_by=incident.rank_by), closed)


@procedure("Review what is closed")
def review(run: Run, asked: requests.Review) -> ClosureResult:
    """Measure what is closed already, and test your own plan beside the suggested ones."""
    return _assess(run, asked, [])


def _assess(run: Run, asked: requests.Review, closed: list[Done[Closed]]) -> ClosureResult:
    hit = run.call(who_is_hit)
    if not hit.data.closures:
        raise BadInput("Nothing is closed, so there is nothing to remedy. Close a stretch first.")
    detours = run.call(where_they_go)
    capacity = run.call(what_it_carries)
    options = run.call(find_shuttles, requests.Search())
    weights, assumed = options.data.weights, options.data.assumed
    assert assumed is not None
    before = Figures.of(detours.data, capacity.data, options.data.buses)
    own = requests.PlanRequest(legs=asked.legs, trains=asked.trains, new_links=asked.new_links)
    appraisal = Appraisal(before, weights, assumed, asked.rank_by)
    plans = propose_plans(run, appraisal, own, options.data.plans, steer=True)
    sources = {
        hit.number: ["displaced_riders", "boarding_at_closed"],
        detours.number: [
            "stranded_riders",
            "overflow",
            "added_rider_minutes",
            "lost_rider_minutes",
            "headroom_percent",
        ],
        capacity.number: ["required_flow", "max_flow", "shortfall", "cut_off_stations"],
        options.number: ["copes", "plans"],
    }
    return ClosureResult(
        summary=(
            f"{hit.data.displaced_riders:,} riders an hour are displaced and "
            f"{before.stranded_riders:,} have no path ({hit.data.demand} demand)."
            f"{scaled_note(detours.data.hour_share)} "
            f"{'Best of the plans' if len(plans) > 1 else 'The plan'}: {plans[0].title}."
            + (plans[0].warning and f" {plans[0].warning}")
        ),
        demand=hit.data.demand,
        closure=closed[0].data.closure if closed else hit.data.closures[-1],
        closures=hit.data.closures,
        closed_segments=len(hit.data.closed_segments),
        displaced_riders=hit.data.displaced_riders,
        boarding_at_closed=hit.data.boarding_at_closed,
        stranded_riders=before.stranded_riders,
        overflow=before.overflow,
        required_flow=capacity.data.required_flow,
        max_flow=before.max_flow,
        shortfall=before.shortfall,
        cut_off_stations=capacity.data.cut_off_stations,
        added_rider_minutes=detours.data.added_rider_minutes,
        lost_rider_minutes=detours.data.lost_rider_minutes,
        hour_share=detours.data.hour_share,
        assumed=assumed,
        headroom_percent=detours.data.headroom_percent,
        rank_by=asked.rank_by,
        copes=options.data.copes,
        weights=weights,
        plans=plans,
        decision_id=plans[0].decision_id,
        sources={figure: step for step, figures in sources.items() for figure in figures}
        | {"closed_segments": (closed[-1] if closed else hit).number},
    )
