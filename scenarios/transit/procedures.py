"""The controller's procedure, from the closure to a decision."""

from forkyard.kit import Done, Preset, Run, procedure
from scenarios.transit.analysis.wording import counted
from scenarios.transit.models import (
    ClosureResult,
    Figures,
    Plan,
    PlanRequest,
    Stretch,
    Trial,
    Weights,
)
from scenarios.transit.queries.writes import ADOPT_PLAN, Adoption
from scenarios.transit.tools.closing import close_stretch
from scenarios.transit.tools.impact import what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.shuttles import find_shuttles, try_plan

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
def closure(run: Run, stretch: Stretch) -> ClosureResult:
    """Close a stretch, measure the harm, test remedies on forks, and propose each, best first."""
    closed = run.call(close_stretch, stretch)
    hit = run.call(who_is_hit)
    detours = run.call(where_they_go)
    capacity = run.call(what_it_carries)
    options = run.call(find_shuttles)
    weights = options.data.weights
    before = Figures(
        stranded_riders=detours.data.stranded_riders,
        max_flow=capacity.data.max_flow,
        shortfall=capacity.data.shortfall,
        overflow=detours.data.overflow,
        buses=options.data.buses,
    )

    def points(trial: Done[Trial]) -> int:
        return score(before, trial.data.after, weights)

    trials = run.what_ifs(try_plan, options.data.plans, title=_step_title)
    if all(trial.data.legs and points(trial) <= 0 for trial in trials):
        trials += run.what_ifs(try_plan, [PlanRequest()], title=_step_title)
    trials.sort(key=lambda trial: (-points(trial), trial.data.after.buses, trial.number))
    plans = [
        _propose(run, trial, rank, points(trial), before) for rank, trial in enumerate(trials, 1)
    ]
    sources = {
        closed.number: ["closed_segments"],
        hit.number: ["displaced_riders", "boarding_at_closed"],
        detours.number: ["stranded_riders", "overflow"],
        capacity.number: ["required_flow", "max_flow", "shortfall", "cut_off_stations"],
        options.number: ["copes", "plans"],
    }
    return ClosureResult(
        summary=(
            f"{hit.data.displaced_riders:,} riders an hour are displaced and "
            f"{before.stranded_riders:,} have no path ({hit.data.demand} demand). "
            f"{'Best of the plans' if len(plans) > 1 else 'The plan'}: {plans[0].title}."
        ),
        demand=hit.data.demand,
        closure=closed.data.closure,
        closed_segments=len(closed.data.closed_segments),
        displaced_riders=hit.data.displaced_riders,
        boarding_at_closed=hit.data.boarding_at_closed,
        stranded_riders=before.stranded_riders,
        overflow=before.overflow,
        required_flow=capacity.data.required_flow,
        max_flow=before.max_flow,
        shortfall=before.shortfall,
        cut_off_stations=capacity.data.cut_off_stations,
        copes=options.data.copes,
        weights=weights,
        plans=plans,
        decision_id=plans[0].decision_id,
        sources={figure: step for step, figures in sources.items() for figure in figures},
    )


def score(before: Figures, after: Figures, weights: Weights) -> int:
    return (
        weights.stranded_served * (before.stranded_riders - after.stranded_riders)
        + weights.flow_gained * (after.max_flow - before.max_flow)
        - weights.overflow_added * (after.overflow - before.overflow)
        - weights.bus * (after.buses - before.buses)
    )


def _step_title(plan: PlanRequest) -> str:
    if not plan.legs:
        return "Test steering on a fork"
    buses = counted(sum(leg.buses for leg in plan.legs), "bus", "buses")
    return f"Test {counted(len(plan.legs), 'leg')} with {buses} on a fork"


def _effect(before: Figures, tested: Trial) -> str:
    if not tested.legs:
        alerted = counted(len(tested.steering.alert_stations), "station")
        avoided = counted(len(tested.steering.avoid), "overloaded segment")
        return f"Alert {alerted}, and steer riders off {avoided} ({tested.demand} demand)."
    after = tested.after
    return (
        f"Riders an hour with no path go from {before.stranded_riders:,} to "
        f"{after.stranded_riders:,}, the shortfall from {before.shortfall:,} to "
        f"{after.shortfall:,}, and overflow from {before.overflow:,} to {after.overflow:,} "
        f"({tested.demand} demand)."
    )


def _propose(run: Run, trial: Done[Trial], rank: int, points: int, before: Figures) -> Plan:
    tested = trial.data
    adoption = Adoption(links=tested.links, steering=tested.steering)
    return Plan(
        decision_id=run.propose(
            ADOPT_PLAN,
            adoption,
            title=tested.title,
            summary=_effect(before, tested),
            evidence=trial,
        ),
        step=trial.number,
        rank=rank,
        score=points,
        kind="shuttle" if tested.legs else "steering",
        title=tested.title,
        legs=tested.legs,
        buses=tested.after.buses - before.buses,
        steering=tested.steering,
        before=before,
        after=tested.after,
    )
