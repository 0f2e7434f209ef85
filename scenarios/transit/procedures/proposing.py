"""Tests plans on forks, ranks them, and puts each before a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from forkyard.kit import Done, Run
from forkyard.kit.wording import counted
from scenarios.transit.models.answers import Figures, Plan, PlanKind, Trial, Weights
from scenarios.transit.models.assumptions import Assumed
from scenarios.transit.models.requests import PlanRequest, RankBy
from scenarios.transit.models.wording import listing
from scenarios.transit.queries.writes import adoption
from scenarios.transit.tools.plans import try_plan

# Rounding up to whole buses moves gain per bus by more than this.
CLOSE_TO_BEST = Fraction(99, 100)


@dataclass(frozen=True)
class Appraisal:
    """Judges tested plans against the sandbox as it is."""

    before: Figures
    weights: Weights
    assumed: Assumed
    rank_by: RankBy

    def minutes_saved(self, tested: Trial) -> int:
        return (self.before.lost_rider_minutes or 0) - (tested.after.lost_rider_minutes or 0)

    def benefit(self, tested: Trial) -> int:
        relieved = (self.before.over_capacity or 0) - (tested.after.over_capacity or 0)
        minutes = self.minutes_saved(tested) + relieved * self.assumed.crowding_minutes
        return minutes * self.assumed.hour_value // 60 - (tested.cost or 0)

    def gain(self, tested: Trial) -> int:
        before, after = self.before, tested.after
        return before.stranded_riders - after.stranded_riders + after.max_flow - before.max_flow

    def gain_per_bus(self, tested: Trial) -> Fraction:
        return Fraction(self.gain(tested), _departures(tested) or 1)

    def score(self, tested: Trial) -> int:
        before, after, weights = self.before, tested.after, self.weights
        return (
            weights.stranded_served * (before.stranded_riders - after.stranded_riders)
            + weights.flow_gained * (after.max_flow - before.max_flow)
            - weights.overflow_added * (after.overflow - before.overflow)
            - weights.bus * _departures(tested)
        )

    def merit(self, tested: Trial) -> int:
        """Above zero, a plan is better than doing nothing."""
        return self.benefit(tested) if self.rank_by == "benefit" else self.score(tested)

    def ranked(self, trials: list[Done[Trial]]) -> list[Done[Trial]]:
        """By gain per bus, the score decides among those close to the best."""
        per_bus = {trial.number: self.gain_per_bus(trial.data) for trial in trials}
        enough = max(per_bus.values()) * CLOSE_TO_BEST
        return sorted(
            trials,
            key=lambda trial: (
                -min(per_bus[trial.number], enough) if self.rank_by == "gain_per_bus" else 0,
                -self.merit(trial.data),
                _departures(trial.data),
                trial.number,
            ),
        )


def propose_plans(
    run: Run, appraisal: Appraisal, own: PlanRequest, others: Sequence[PlanRequest], *, steer: bool
) -> list[Plan]:
    """Return the plans, best first. With `steer`, steering joins them if none earns its cost."""
    has_own = own != PlanRequest()
    requests = [*[own] * has_own, *others]
    trials = run.what_ifs(try_plan, requests, title=_step_title)
    is_futile = all(appraisal.merit(trial.data) <= 0 for trial in trials)
    if steer and is_futile and PlanRequest() not in requests:
        trials += run.what_ifs(try_plan, [PlanRequest()], title=_step_title)
    return [
        _propose(run, appraisal, trial, rank, drawn=has_own and trial is trials[0])
        for rank, trial in enumerate(appraisal.ranked(trials), 1)
    ]


def _departures(tested: Trial) -> int:
    trains = sum(each.trains for each in tested.trains) + sum(k.trains for k in tested.new_links)
    return trains + sum(leg.buses for leg in tested.legs)


def _step_title(plan: PlanRequest) -> str:
    buses = counted(sum(leg.buses for leg in plan.legs), "bus", "buses")
    parts = [f"{counted(len(plan.legs), 'leg')} with {buses}"] * bool(plan.legs)
    parts += [counted(sum(each.trains for each in plan.trains), "more train")] * bool(plan.trains)
    parts += [counted(len(plan.new_links), "new link")] * bool(plan.new_links)
    return f"Test {listing(parts) or 'steering'} on a fork"


def _kind(tested: Trial) -> PlanKind:
    if tested.legs:
        return "shuttle"
    return "link" if tested.new_links else "trains" if tested.trains else "steering"


def _effect(appraisal: Appraisal, tested: Trial) -> str:
    if _kind(tested) == "steering":
        alerted = counted(len(tested.steering.alert_stations), "station")
        avoided = counted(len(tested.steering.avoid), "overloaded segment")
        return f"Alert {alerted}, and steer riders off {avoided} ({tested.demand} demand)."
    before, after, saved = appraisal.before, tested.after, appraisal.minutes_saved(tested)
    return (
        f"It {'adds' if saved < 0 else 'saves'} {abs(saved):,} rider-minutes an hour, with "
        f"{counted(tested.vehicles or 0, 'vehicle')} that cost {tested.cost:,} an hour. "
        f"Riders with no path go from {before.stranded_riders:,} to {after.stranded_riders:,}, "
        f"the shortfall from {before.shortfall:,} to {after.shortfall:,}, and overflow from "
        f"{before.overflow:,} to {after.overflow:,} ({tested.demand} demand)."
    )


def _warning(before: Figures, tested: Trial) -> str:
    """Explain a rise in overflow: riders take the fastest trains, whether they have room or not."""
    if (raised := tested.after.overflow - before.overflow) <= 0:
        return ""
    what = "shuttle" if tested.legs else "plan"
    return (
        f"This {what} raises overflow by {raised:,}: it brings more riders to links that are full."
    )


def _propose(run: Run, appraisal: Appraisal, trial: Done[Trial], rank: int, *, drawn: bool) -> Plan:
    tested, before = trial.data, appraisal.before
    warning = _warning(before, tested)
    return Plan(
        decision_id=run.propose(
            *adoption(tested.links, tested.service, tested.steering),
            title=tested.title,
            summary=f"{_effect(appraisal, tested)} {warning}".rstrip(),
            evidence=trial,
        ),
        step=trial.number,
        rank=rank,
        score=appraisal.score(tested),
        kind=_kind(tested),
        title=tested.title,
        legs=tested.legs,
        trains=tested.trains,
        new_links=tested.new_links,
        buses=tested.after.buses - before.buses,
        steering=tested.steering,
        before=before,
        after=tested.after,
        rider_minutes_saved=appraisal.minutes_saved(tested),
        vehicles=tested.vehicles,
        cost=tested.cost,
        benefit=appraisal.benefit(tested),
        gain=appraisal.gain(tested),
        gain_per_bus=round(float(appraisal.gain_per_bus(tested)), 1),
        drawn=drawn,
        warning=warning,
    )
