"""What each step of a run should have answered, given the model as that step left it."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from scenarios.rescue.oracle.judge import POLICIES
from scenarios.rescue.oracle.model import Json, Model, identity
from scenarios.rescue.oracle.roads import Roads

VERDICT = "fence", "conflict", "escalated", "seen", "arrived"


@dataclass(frozen=True)
class StepContext:
    model: Model
    roads: Roads
    claims: list[Json]
    """The model's result for every claim so far."""
    step: Json

    def sent(self, statement: str) -> list[Json]:
        queries = self.step["answer"]["queries"]
        return [each["parameters"] for each in queries if each["statement"] == statement]

    def available(self) -> list[str]:
        teams = self.model.teams.items()
        return [name for name, team in teams if team.radio and not self.model.valid(team.lease)]

    def way(self, team: str, worksite: str) -> int:
        return self.roads.metres(self.model.teams[team].at, worksite)


def _id_of(name: str, ids: Sequence[str]) -> str:
    return next((each for each in ids if each == "".join(name.split()).upper()), name)


def _claims(now: StepContext) -> list[Json]:
    return now.claims[-len(now.sent("rescue.claim")) :]


def _verdicts(now: StepContext) -> list[Json]:
    return [now.model.stored[identity(each)][0] for each in now.sent("rescue.report")]


def _storm(now: StepContext) -> Json:
    sent = dict.fromkeys(map(identity, now.sent("rescue.report")))
    fences = Counter(now.model.stored[each][0]["fence"] for each in sent)
    return {"got_through": fences.pop(None, 0), "kept": len(sent), "refused": dict(fences)}


def _choices(now: StepContext) -> Sequence[Json]:
    model, named = now.model, now.step["arguments"]["teams"]
    teams = [each for each in now.available() if not each.startswith("AGENT")][-8:]
    if named is not None:
        ids = dict.fromkeys(_id_of(name, list(model.teams)) for name in named)
        teams = [each for each in ids if not model.valid(model.teams[each].lease)]
    vacant = [
        (site.triage, name)
        for name, site in model.worksites.items()
        if not (model.valid(site.lead) or name in model.queue or site.status == "CLOSED")
    ]
    choices = []
    for team in teams if vacant else ():
        triage, metres, name = min((triage, now.way(team, name), name) for triage, name in vacant)
        choices.append({"team": team, "worksite": name, "triage": triage, "metres": metres})
    return choices


def _offers(now: StepContext) -> list[list[Any]]:
    free, offers = now.available(), []
    wanted = _id_of(now.step["arguments"]["team"] or "", free)
    for worksite in now.model.standing()["queue"]:
        ways = [(now.way(team, worksite), team) for team in ([wanted] if wanted in free else free)]
        metres, relief = min(ways, default=(None, None))
        free = [team for team in free if team != relief]
        silent = now.model.teams[now.model.queue[worksite].team]
        offers.append([worksite, now.model.minute - silent.heard, relief, metres])
    return offers


def _policies(now: StepContext) -> Sequence[Json]:
    outcomes, reports = [], now.sent("rescue.report")
    for policy in POLICIES:
        model = deepcopy(now.model)
        for takeover in now.sent("rescue.reassign")[:1]:
            model.apply("rescue.reassign", takeover)
        model.policy, took_control = policy, False
        for report in reports:
            site = model.worksites[report["worksite"]]
            before = site.status, site.live, site.set_by
            fence = (model.apply("rescue.report", report) or {}).get("fence")
            took_control |= bool(fence) and before != (site.status, site.live, site.set_by)
        copies = model.stored.get(identity(reports[-1]), [])
        outcomes.append(
            {
                "policy": policy,
                "status": site.status,
                "set_by": site.set_by,
                "lead": model.lead_of(reports[-1]["worksite"]),
                "stale_took_control": took_control,
                "kept": bool(copies),
                "person_told": any(copy["escalated"] for copy in copies),
            }
        )
    return outcomes


def _holder(now: StepContext) -> str | None:
    lead = now.model.worksites[now.step["answer"]["data"]["report"]["worksite"]].lead
    return lead.team if lead and now.model.valid(lead) else None


def _claim_result(claim: Json) -> Json:
    return {k: v for k, v in claim.items() if v is not None and k not in ("team", "worksite")}


def _pick(data: Json, *names: str) -> Json:
    return {name: data[name] for name in names}


FIGURES: dict[str, tuple[Callable[[StepContext], Any], Callable[[Json], Any]]] = {
    "advance": (lambda now: now.model.minute, lambda data: data["clock"]["minute"]),
    "claim": (_claims, lambda data: [_claim_result(data)]),
    "claim_together": (_claims, lambda data: list(map(_claim_result, data["claims"]))),
    "report": (_verdicts, lambda data: [_pick(data, *VERDICT)]),
    "sync": (_verdicts, lambda data: [_pick(each, *VERDICT) for each in data["reports"]]),
    "storm": (_storm, lambda data: _pick(data, "got_through", "kept", "refused")),
    "choose_worksites": (_choices, lambda data: data["choices"]),
    "find_relief": (
        _offers,
        lambda data: [
            [each[name] for name in ("worksite", "silent_minutes", "relief", "metres")]
            for each in data["offers"]
        ],
    ),
    "compare_policies": (_policies, lambda data: data["policies"]),
    "why": (_holder, lambda data: data["holder"]),
}
"""By tool: the oracle's figure, and how to pick the same out of the tool's data."""
