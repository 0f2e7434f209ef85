"""The controller's procedure, from the closure to a decision."""

from fractions import Fraction

from forkyard.kit import BadInput, Done, Preset, Run, procedure
from forkyard.kit.wording import counted
from scenarios.transit.models import requests
from scenarios.transit.models.answers import ClosureResult, Figures, Plan, Trial, Weights
from scenarios.transit.models.network import Closed
from scenarios.transit.queries.writes import ADOPT_PLAN, Adoption
from scenarios.transit.tools.closures import close_stretch
from scenarios.transit.tools.impact import what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.shuttles import find_shuttles, try_plan

# Rounding up to whole buses moves gain per bus by more than this.
CLOSE_TO_BEST = Fraction(99, 100)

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
    """Measure what is closed already, and test your own shuttle beside the suggested ones."""
    return _assess(run, asked, [])


def _assess(run: Run, asked: requests.Review, closed: list[Done[Closed]]) -> ClosureResult:
    hit = run.call(who_is_hit)
    if not hit.data.closures:
        raise BadInput("Nothing is closed, so there is nothing to remedy. Close a stretch first.")
    detours = run.call(where_they_go)
    capacity = run.call(what_it_carries)
    options = run.call(find_shuttles, requests.Search())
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

    own = [requests.PlanRequest(legs=asked.legs)] if asked.legs else []
    trials = run.what_ifs(try_plan, [*own, *options.data.plans], title=_step_title)
    drawn = trials[0] if own else None
    if all(trial.data.legs and points(trial) <= 0 for trial in trials):
        trials += run.what_ifs(try_plan, [requests.PlanRequest()], title=_step_title)
    plans = [
        _propose(run, trial, rank, points(trial), before, drawn=trial is drawn)
        for rank, trial in enumerate(_ranked(trials, before, weights, asked.rank_by), 1)
    ]
    sources = {
        hit.number: ["displaced_riders", "boarding_at_closed"],
        detours.number: ["stranded_riders", "overflow", "added_rider_minutes", "headroom_percent"],
        capacity.number: ["required_flow", "max_flow", "shortfall", "cut_off_stations"],
        options.number: ["copes", "plans"],
    }
    return ClosureResult(
        summary=(
            f"{hit.data.displaced_riders:,} riders an hour are displaced and "
            f"{before.stranded_riders:,} have no path ({hit.data.demand} demand). "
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
        headroom_percent=detours.data.headroom_percent,
        rank_by=asked.rank_by,
        copes=options.data.copes,
        weights=weights,
        plans=plans,
        decision_id=plans[0].decision_id,
        sources={figure: step for step, figures in sources.items() for figure in figures}
        | {"closed_segments": (closed[-1] if closed else hit).number},
    )


def _ranked(
    trials: list[Done[Trial]], before: Figures, weights: Weights, rank_by: requests.RankBy
) -> list[Done[Trial]]:
    """Rank by score, or by gain per bus with the score deciding among those close to the best."""
    per_bus = {trial.number: gain_per_bus(before, trial.data.after) for trial in trials}
    enough = max(per_bus.values()) * CLOSE_TO_BEST if rank_by == "gain_per_bus" else 0
    return sorted(
        trials,
        key=lambda trial: (
            -min(per_bus[trial.number], enough),
            -score(before, trial.data.after, weights),
            trial.data.after.buses,
            trial.number,
        ),
    )


def gain(before: Figures, after: Figures) -> int:
    return before.stranded_riders - after.stranded_riders + after.max_flow - before.max_flow


def gain_per_bus(before: Figures, after: Figures) -> Fraction:
    return Fraction(gain(before, after), after.buses - before.buses or 1)


def score(before: Figures, after: Figures, weights: Weights) -> int:
    return (
        weights.stranded_served * (before.stranded_riders - after.stranded_riders)
        + weights.flow_gained * (after.max_flow - before.max_flow)
        - weights.overflow_added * (after.overflow - before.overflow)
        - weights.bus * (after.buses - before.buses)
    )


def _step_title(plan: requests.PlanRequest) -> str:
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


def _warning(before: Figures, tested: Trial) -> str:
    """Explain a rise in overflow: riders take the fastest way, whether it has room or not."""
    if (raised := tested.after.overflow - before.overflow) <= 0:
        return ""
    on_buses = sum(over.added for over in tested.overloaded if over.kind == "bus")
    cause = "it draws more riders than its buses hold"
    if 2 * on_buses < raised:
        cause = "it brings more riders to links that are full"
    return f"This shuttle raises overflow by {raised:,}: {cause}."


def _propose(
    run: Run, trial: Done[Trial], rank: int, points: int, before: Figures, *, drawn: bool
) -> Plan:
    tested, warning = trial.data, _warning(before, trial.data)
    adoption = Adoption(links=tested.links, steering=tested.steering)
    return Plan(
        decision_id=run.propose(
            ADOPT_PLAN,
            adoption,
            title=tested.title,
            summary=f"{_effect(before, tested)} {warning}".rstrip(),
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
        gain=gain(before, tested.after),
        gain_per_bus=round(float(gain_per_bus(before, tested.after)), 1),
        drawn=drawn,
        warning=warning,
    )
