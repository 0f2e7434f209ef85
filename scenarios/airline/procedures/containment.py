"""The controller's procedure, from the disruption to a decision."""

from forkyard.kit import Done, Preset, Run, procedure
from forkyard.kit.wording import counted
from scenarios.airline.analysis.draft import title_of
from scenarios.airline.models import requests
from scenarios.airline.models.answers import Containment, Idea, Plan, Trial
from scenarios.airline.queries.writes import ADOPT
from scenarios.airline.tools.changes import disrupt
from scenarios.airline.tools.delays import blast_radius, why_late
from scenarios.airline.tools.plans import check, find_plans, try_plan

PRESETS = [
    Preset(
        "morning-fog",
        "Morning fog at the hub",
        {"kind": "airport", "target": "ORD", "start": "06:00", "minutes": 120},
        "Nothing leaves or lands at Chicago O'Hare from 06:00 to 08:00.",
    ),
    Preset(
        "out-of-service",
        "An aircraft out of service",
        {"kind": "aircraft", "target": "T104", "start": "08:00", "minutes": 360},
        "T104 needs six hours of repairs, from 08:00.",
    ),
    Preset(
        "crew-limit",
        "A crew near its limit",
        {"kind": "flight", "target": "ZZ434", "minutes": 100},
        "ZZ434 is held for 100 minutes, and its crew has an hour to spare.",
    ),
]
OWN = "Your plan"


@procedure("Contain a disruption", PRESETS)
def contain(run: Run, incident: requests.Incident) -> Containment:
    """Disrupt the day, trace the cascade, test plans on forks, and propose each that passes."""
    first = requests.Disruption(**incident.model_dump(exclude={"also"}))
    for disruption in (first, *incident.also):
        run.call(disrupt, disruption)
    return _assess(run, [])


@procedure("Review the day")
def review(run: Run, plan: requests.PlanRequest) -> Containment:
    """Measure the day as it stands, and test your own plan beside the suggested ones."""
    return _assess(run, [Idea(label=OWN, actions=plan.actions)] if plan.actions else [])


def _assess(run: Run, own: list[Idea]) -> Containment:
    blast = run.call(blast_radius, requests.Radius())
    if blast.data.flights:
        run.call(why_late, requests.WhichFlight())
    checked = run.call(check)
    found = run.call(find_plans, requests.Search())
    suggested = [idea for idea in found.data.plans if not own or idea.actions != own[0].actions]
    ideas = [*own, *suggested, Idea(label="Accept the delays", actions=[])]
    trials = run.what_ifs(
        try_plan,
        [requests.PlanRequest(actions=idea.actions) for idea in ideas],
        title=lambda plan: f"Test: {title_of(plan.actions)}",
    )
    ranked = sorted(
        zip(ideas, trials, strict=True),
        key=lambda each: (not each[1].data.verified, each[1].data.after.cost, len(each[0].actions)),
    )
    plans = [_propose(run, idea.label, trial) for idea, trial in ranked]
    return Containment(
        summary=f"{blast.summary} {_verdict(plans)}",
        disruptions=blast.data.disruptions,
        before=blast.data.day,
        weights=found.data.weights,
        plans=plans,
        decision_id=plans[0].decision_id,
        sources={"before": blast.number, "checks": checked.number, "plans": found.number},
    )


def _verdict(plans: list[Plan]) -> str:
    refused = " Your plan is refused." * any(plan.own and not plan.verified for plan in plans)
    if not plans[0].verified:
        return "No plan that was found passes the checks. Build one by hand, or change the limits."
    verified = counted(sum(plan.verified for plan in plans), "verified plan")
    return f"Best of {verified}: {plans[0].title}.{refused}"


def _propose(run: Run, label: str, trial: Done[Trial]) -> Plan:
    tested, decision_id = trial.data, None
    title = tested.adoption.title
    if tested.verified:
        decision_id = run.propose(
            ADOPT, tested.adoption, title=title, summary=trial.summary, evidence=trial
        )
    return Plan(
        decision_id=decision_id,
        step=trial.number,
        label=label,
        title=title,
        actions=tested.adoption.actions,
        verified=tested.verified,
        checks=tested.checks,
        after=tested.after,
        own=label == OWN,
    )
