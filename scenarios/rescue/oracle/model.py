"""The rules in plain Python. Each method takes a logged write's parameters, and gives its result.

Unlike the graph, it moves its clock one minute at a time, and it tells a resend by what it says.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Any, Literal

Json = Mapping[str, Any]
Result = dict[str, Any] | None
Policy = Literal["overwrite", "reject", "fence_and_keep"]

START, AMBER, RED, LEASE, METRES_A_MINUTE = 480, 60, 120, 480, 60


@dataclass
class Lease:
    id: int
    team: str
    worksite: str
    role: str
    epoch: int
    expires: int
    arrives: int
    active: bool = True


@dataclass
class Team:
    number: int
    at: str
    radio: bool = True
    heard: int = START
    welfare: str = "green"
    lease: Lease | None = None


@dataclass
class Alert:
    id: int
    live: int
    team: str
    reports: int = 1


@dataclass
class Wait:
    id: int
    team: str


@dataclass
class Worksite:
    triage: str
    status: str = "OPEN"
    live: int | None = None
    set_by: str | None = None
    epoch: int = 0
    lead: Lease | None = None
    leases: list[Lease] = field(default_factory=list)
    alert: Alert | None = None
    has_fact: bool = False


def identity(report: Json) -> tuple[Any, ...]:
    said = "team", "message", "worksite", "status", "live", "place", "seen"
    return tuple(report.get(name) for name in said)


class Model:
    def __init__(
        self,
        triage: Mapping[str, str],
        bases: Mapping[str, str],
        policy: Policy = "fence_and_keep",
    ) -> None:
        self.policy = policy
        self.worksites = {name: Worksite(each) for name, each in triage.items()}
        self.teams = {name: Team(n, base) for n, (name, base) in enumerate(bases.items())}
        self.minute, self.speed, self.ended, self.seq = START, 0, False, 0
        self.leases: dict[int, Lease] = {}
        self.queue: dict[str, Wait] = {}
        self.stored: defaultdict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
        """The verdict on each copy of each report."""
        self.refused = Counter[str]()

    def apply(self, statement: str, sent: Json) -> Result:
        """Return the write's result, or None where nothing would be logged."""
        rule: Callable[[Json], Result] = getattr(self, f"_{statement.removeprefix('rescue.')}")
        self.seq += 1
        if (result := rule(sent)) is None:
            self.seq -= 1
            return None
        return {name: value for name, value in result.items() if value is not None}

    def valid(self, lease: Lease | None) -> bool:
        return lease is not None and lease.active and self.minute < lease.expires

    def lead_of(self, worksite: str) -> str | None:
        lease = self.worksites[worksite].lead
        return lease.team if lease else None

    def _tick(self, sent: Json) -> Result:
        if self.ended or sent["to"] <= self.minute:
            return None
        dark = {name: team for name, team in self.teams.items() if not team.radio}
        turned, queued = {}, []
        while self.minute < sent["to"]:
            self.minute += 1
            for name, team in dark.items():
                if colour := {AMBER: "amber", RED: "red"}.get(self.minute - team.heard):
                    team.welfare = turned[name] = colour
                    held = team.lease
                    if colour == "red" and held and held.active and held.role == "lead":
                        self.queue[held.worksite] = Wait(self.seq * 100 + team.number, name)
                        queued.append(held.worksite)
        for team in self.teams.values():
            if team.radio:
                team.heard = self.minute
        fell = {c: sorted(name for name in turned if turned[name] == c) for c in ("amber", "red")}
        return fell | {"queued": sorted(queued)}

    def _join(self, sent: Json) -> Result:
        agents = sum(name.startswith("AGENT") for name in self.teams)
        if self.ended or agents >= 20:
            return None
        name = f"AGENT{agents + 1}"
        self.teams[name] = Team(len(self.teams), sent["base"], heard=self.minute)
        return {"team": name, "base": sent["base"], "minute": self.minute}

    def _play(self, sent: Json) -> Result:
        if self.ended or sent["speed"] == self.speed:
            return None
        self.speed = sent["speed"]
        return {"minute": self.minute}

    def _end(self, _: Json) -> Result:
        if self.ended:
            return None
        self.ended, self.speed = True, 0
        return {"minute": self.minute}

    def _radio(self, sent: Json) -> Result:
        team = self.teams[sent["team"]]
        if team.radio == sent["working"]:
            return None
        team.radio, silent = sent["working"], self.minute - team.heard
        self._hear(sent["team"])
        return {"silent_minutes": silent}

    def _hear(self, name: str) -> None:
        team = self.teams[name]
        if team.welfare == "red":
            self.queue = {site: wait for site, wait in self.queue.items() if wait.team != name}
        team.heard, team.welfare = self.minute, "green"

    def _claim(self, sent: Json) -> Result:
        name, worksite, role = sent["team"], sent["worksite"], sent["role"]
        self._hear(name)
        team, led = self.teams[name], self.valid(self.worksites[worksite].lead)
        if self.ended:
            outcome = "ENDED"
        elif team.lease and self.valid(team.lease):
            same = (team.lease.worksite, team.lease.role) == (worksite, role)
            outcome = "HELD" if same else "BUSY"
        elif role == "support":
            outcome = "GRANTED" if led else "NO_LEAD"
        elif worksite in self.queue:
            outcome = "AWAITING_PERSON"
        else:
            outcome = "TAKEN" if led else "GRANTED"
        if outcome == "GRANTED":
            self._grant(name, worksite, role, sent["minutes"], sent["metres"])
        told = {"outcome": outcome, "holder": self.lead_of(worksite), "minute": self.minute}
        if (lease := team.lease) is None or outcome not in ("GRANTED", "HELD"):
            return told
        terms = {"epoch": lease.epoch, "expires": lease.expires, "arrives": lease.arrives}
        return told | terms | {"lease": lease.id}

    def _grant(self, name: str, worksite: str, role: str, minutes: int, metres: int) -> Lease:
        site, team = self.worksites[worksite], self.teams[name]
        arrives = self.minute + ceil(metres / METRES_A_MINUTE)
        lease = Lease(self.seq, name, worksite, role, site.epoch, self.minute + minutes, arrives)
        if role == "lead":
            for earlier in site.leases:
                earlier.active = False
            site.epoch = lease.epoch = site.epoch + 1
            site.lead = lease
        site.leases.append(lease)
        team.lease, team.at, self.leases[lease.id] = lease, worksite, lease
        return lease

    def _own_lease(self, sent: Json) -> tuple[Lease | None, str | None]:
        self._hear(sent["team"])
        named = sent.get("lease")
        lease = self.teams[sent["team"]].lease if named is None else self.leases.get(named)
        if lease is None or lease.team != sent["team"]:
            return None, "UNKNOWN_LEASE"
        return lease, None if lease.active else "STALE_EPOCH"

    def _renew(self, sent: Json) -> Result:
        lease, fault = self._own_lease(sent)
        if lease and self.valid(lease):
            lease.expires = max(lease.expires, self.minute + sent["minutes"])
        elif not fault:
            fault = "LEASE_EXPIRED"
        return _changed(lease, fault or "RENEWED")

    def _release(self, sent: Json) -> Result:
        lease, fault = self._own_lease(sent)
        if lease and not fault:
            lease.active = False
            if lease.role == "lead":
                self.worksites[lease.worksite].lead = None
        return _changed(lease, fault or "RELEASED")

    def _fence(self, sent: Json) -> str | None:
        lease = self.leases.get(sent.get("lease") or 0)
        if lease is None or (lease.team, lease.worksite) != (sent["team"], sent["worksite"]):
            return "UNKNOWN_LEASE"
        if not lease.active or sent.get("epoch") != self.worksites[lease.worksite].epoch:
            return "STALE_EPOCH"
        if self.minute >= lease.expires:
            return "LEASE_EXPIRED"
        return None if lease.role == "lead" else "NOT_LEAD"

    def _report(self, sent: Json) -> Result:
        site, fence, key = self.worksites[sent["worksite"]], self._fence(sent), identity(sent)
        seen = self.minute if sent.get("seen") is None else min(sent["seen"], self.minute)
        verdict = {"fence": fence, "seen": seen, "arrived": self.minute}
        verdict |= {"conflict": False, "escalated": False}
        if self.policy == "fence_and_keep":
            if key in self.stored:
                return None
            self._hear(sent["team"])
            verdict |= self._flag(site, sent, fence)
        elif self.policy == "reject" and fence:
            return None
        self.stored[key].append(verdict)
        if not fence or self.policy == "overwrite":
            if sent.get("status"):
                site.status, site.set_by, site.has_fact = sent["status"], sent["team"], True
            if sent.get("live") is not None:
                site.live, site.has_fact = sent["live"], True
        return verdict

    def _flag(self, site: Worksite, sent: Json, fence: str | None) -> dict[str, Any]:
        """Record a conflict, a refusal and an alert, which only fence-and-keep does."""
        status, live, alert = sent.get("status"), sent.get("live"), site.alert
        if fence:
            recounted = None not in (live, site.live) and live != site.live
            conflict = site.has_fact and (recounted or status not in (None, site.status))
            self.refused[fence] += status is not None
        else:
            anothers = alert is not None and alert.team != sent["team"]
            fewer = alert is not None and live is not None and live < alert.live
            conflict = anothers and (fewer or status == "CLOSED")
        news = (live or 0) > (0 if fence else site.live or 0)
        if news and alert:
            alert.reports += 1
            if sent["live"] > alert.live:
                alert.live, alert.team = sent["live"], sent["team"]
        elif news:
            site.alert = Alert(self.seq, sent["live"], sent["team"])
        return {"conflict": conflict, "escalated": news}

    def _waiting(self, sent: Json) -> Wait | None:
        wait = None if self.ended else self.queue.get(sent["worksite"])
        return wait if wait and wait.id == sent["reassignment"] else None

    def _reassign(self, sent: Json) -> Result:
        wait, relief = self._waiting(sent), self.teams[sent["relief"]]
        if not wait or self.valid(relief.lease):
            return None
        if (relief.welfare, relief.at) != ("green", sent["origin"]):
            return None
        del self.queue[sent["worksite"]]
        lease = self._grant(sent["relief"], sent["worksite"], "lead", LEASE, sent["metres"])
        granted = {"holder": lease.team, "lease": lease.id, "epoch": lease.epoch}
        return granted | {"fenced": wait.team, "minute": self.minute}

    def _keep(self, sent: Json) -> Result:
        if not self._waiting(sent):
            return None
        return {"holder": self.queue.pop(sent["worksite"]).team, "minute": self.minute}

    def _settle_alert(self, sent: Json) -> Result:
        site = self.worksites[sent["worksite"]]
        alert = site.alert
        if not alert or (alert.id, alert.reports) != (sent["alert"], sent["reports"]):
            return None
        # The write's first version named no count.
        if sent.get("on_record", site.live) != site.live:
            return None
        site.alert, live = None, sent.get("live", alert.live)
        if sent["reopen"]:
            site.triage, site.status, site.live = "A", "RESCUE", live
            site.set_by, site.has_fact = None, True
        return {"live": live, "minute": self.minute}

    def standing(self) -> dict[str, Any]:
        sites = self.worksites.items()
        verdicts = [each for copies in self.stored.values() for each in copies]
        return {
            "minute": self.minute,
            "leads": {name: site.lead.team for name, site in sites if site.lead},
            "statuses": {name: site.status for name, site in sites if site.status != "OPEN"},
            "welfare": {
                n: team.welfare for n, team in self.teams.items() if team.welfare != "green"
            },
            "alerts": {name: site.alert.live for name, site in sites if site.alert},
            "queue": sorted(self.queue, key=lambda name: self.queue[name].id),
            "tally": {
                "reports": len(verdicts),
                "refused": dict(+self.refused),
                "conflicts": sum(each["conflict"] for each in verdicts),
            },
        }


def _changed(lease: Lease | None, outcome: str) -> Result:
    return {"outcome": outcome} | ({"lease": lease.id, "expires": lease.expires} if lease else {})
