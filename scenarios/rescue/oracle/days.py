"""Seeded exercise days: teams at work, radios that fail, late syncs, resends, and a slow person."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from scenarios.rescue.oracle.model import START, Model, Result

STEP, STEPS = 10, 72
PLACES = "north", "east", "south", "west"

# Each is the chance for one team in one step.
CLAIMS, REPORTS, RADIO_FAILS, RENEWS, LEAVES = 0.06, 0.09, 0.01, 0.01, 0.006
# Each of these is a share of the claims, reports or decisions that it applies to.
SUPPORTING, SHORT_LEASES, CLOSING, FINDING, GARBLED = 0.15, 0.3, 0.15, 0.25, 0.02
RESENT, RESENT_AFTER_SYNC, REASSIGNED, RETRIAGED = 0.02, 0.25, 0.85, 0.5


class Move(NamedTuple):
    statement: str
    sent: dict[str, Any]
    result: Result
    """The reference model's result."""
    after: int
    """How many writes were logged before it."""


@dataclass
class _Tablet:
    """A team knows only what it has been told."""

    lease: dict[str, Any] | None = None
    dark_until: int | None = None
    outbox: list[dict[str, Any]] = field(default_factory=list)
    written: int = 0


class Day:
    """A day of twelve hours, in steps of ten minutes. At the end, every tablet syncs."""

    def __init__(self, triage: Mapping[str, str], bases: Mapping[str, str], seed: str) -> None:
        self.model, self.moves = Model(triage, bases), list[Move]()
        self._random, self._sites = Random(seed), list(triage)
        self._tablets = {name: _Tablet() for name in bases}
        self._due: dict[tuple[str, int], int] = {}
        for step in range(1, STEPS + 1):
            for name, tablet in self._tablets.items():
                self._act(name, tablet)
            self._decide()
            self._do("tick", to=START + step * STEP, jump=True)
        for name, tablet in self._tablets.items():
            if tablet.dark_until is not None:
                self._sync(name, tablet)

    def _do(self, name: str, **sent: Any) -> dict[str, Any]:
        statement, after = f"rescue.{name}", self.model.seq
        result = self.model.apply(statement, sent)
        self.moves.append(Move(statement, sent, result, after))
        return result or {}

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _act(self, name: str, tablet: _Tablet) -> None:
        minute = self.model.minute
        if tablet.dark_until is not None:
            if tablet.lease and self._chance(REPORTS):
                tablet.outbox.append(self._write(name, tablet))
            if minute >= tablet.dark_until:
                self._sync(name, tablet)
        elif self._chance(RADIO_FAILS):
            tablet.dark_until = minute + self._random.randrange(20, 361, STEP)
            self._do("radio", team=name, working=False)
        elif tablet.lease:
            self._work(name, tablet)
        elif self._chance(CLAIMS):
            self._claim(name, tablet)

    def _claim(self, name: str, tablet: _Tablet) -> None:
        random, worksite = self._random, self._random.choice(self._sites)
        told = self._do(
            "claim",
            team=name,
            worksite=worksite,
            role="support" if self._chance(SUPPORTING) else "lead",
            minutes=random.randrange(30, 241, STEP) if self._chance(SHORT_LEASES) else 480,
            metres=random.randrange(3000),
        )
        if "lease" in told:
            tablet.lease = {"worksite": worksite, "lease": told["lease"], "epoch": told["epoch"]}
        elif told["outcome"] == "BUSY":
            self._do("release", team=name, lease=None)

    def _work(self, name: str, tablet: _Tablet) -> None:
        assert tablet.lease
        held = {"team": name, "lease": tablet.lease["lease"]}
        if self._chance(REPORTS):
            report = self._write(name, tablet)
            fence = self._send(report, RESENT)
            if report["status"] == "CLOSED":
                self._do("release", **held)
            if report["status"] == "CLOSED" or fence not in (None, "NOT_LEAD"):
                tablet.lease = None
        elif self._chance(RENEWS):
            self._do("renew", **held, minutes=self._random.randrange(30, 481, STEP))
        elif self._chance(LEAVES):
            self._do("release", **held)
            tablet.lease = None

    def _write(self, name: str, tablet: _Tablet) -> dict[str, Any]:
        assert tablet.lease
        random, tablet.written = self._random, tablet.written + 1
        said: dict[str, Any] = {"status": random.choice(("SEARCH", None)), "live": None}
        if self._chance(FINDING):
            said = {"status": random.choice(("RESCUE", None)), "live": random.randint(1, 5)}
        elif self._chance(CLOSING):
            said = {"status": "CLOSED", "live": 0}
        # A device's clock may be out either way, and decides nothing.
        seen = self.model.minute + random.choice((0, 0, 0, -7, 45))
        report = tablet.lease | said | {"team": name, "message": f"m{tablet.written}", "seen": seen}
        if self._chance(GARBLED):
            report[random.choice(("lease", "epoch"))] = random.choice((None, random.randrange(9)))
        return report | {"place": random.choice(PLACES)}

    def _send(self, report: dict[str, Any], resent: float) -> str | None:
        fence: str | None = self._do("report", **report).get("fence")
        if self._chance(resent):
            self._do("report", **report)
        return fence

    def _sync(self, name: str, tablet: _Tablet) -> None:
        self._do("radio", team=name, working=True)
        for report in tablet.outbox:
            if self._send(report, RESENT_AFTER_SYNC) not in (None, "NOT_LEAD"):
                tablet.lease = None
        tablet.dark_until, tablet.outbox = None, []

    def _ready(self, kind: str, number: int) -> bool:
        """A person takes up to an hour over each decision."""
        minute = self.model.minute
        if (kind, number) not in self._due:
            self._due[kind, number] = minute + self._random.randrange(0, 61, STEP)
        return minute >= self._due[kind, number]

    def _decide(self) -> None:
        for worksite, wait in list(self.model.queue.items()):
            if self._ready("wait", wait.id):
                self._relieve({"reassignment": wait.id, "worksite": worksite})
        for worksite, site in self.model.worksites.items():
            if (alert := site.alert) and self._ready("alert", alert.id):
                reports = alert.reports - self._chance(GARBLED)
                counts = {"on_record": site.live, "live": site.live or alert.live}
                shown = {"alert": alert.id, "reports": reports, **counts}
                self._do("settle_alert", worksite=worksite, **shown, reopen=self._chance(RETRIAGED))

    def _relieve(self, waiting: dict[str, Any]) -> None:
        free = [name for name, tablet in self._tablets.items() if not tablet.lease]
        if not (free and self._chance(REASSIGNED)):
            self._do("keep", **waiting)
            return
        relief = self._random.choice(free)
        way = {"origin": self.model.teams[relief].at, "metres": self._random.randrange(3000)}
        if told := self._do("reassign", **waiting, relief=relief, **way):
            granted = {"lease": told["lease"], "epoch": told["epoch"]}
            self._tablets[relief].lease = {"worksite": waiting["worksite"]} | granted
