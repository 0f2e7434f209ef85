"""Concurrent clients of the rescue statements, and a checker of what they were told.

The clients go straight to the engine, so that no lock of the platform's orders their writes.
"""

import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from random import Random
from typing import NamedTuple

from forkyard.errors import Unavailable
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds import log
from scenarios.rescue.analysis.reports import with_id
from scenarios.rescue.models.changes import Claiming, Ticking
from scenarios.rescue.models.requests import Release, Report
from scenarios.rescue.queries import reads
from scenarios.rescue.queries.clock import TICK
from scenarios.rescue.queries.leases import CLAIM, RELEASE
from scenarios.rescue.queries.reports import REPORT
from support.stack import wait_for

WORKSITES = "A-1", "A-2", "A-3"
LEASE_MINUTES = 6


class Op(NamedTuple):
    kind: str
    sent: dict
    told: dict | None
    seq: int
    began: float
    ended: float


class Clients:
    """Each team claims, reports, and now and then sleeps until its lease is over."""

    def __init__(self, graph, config, claim=CLAIM, report=REPORT):
        self.graph, self.config = graph, config
        self.writes = {"claim": claim, "report": report, "release": RELEASE, "tick": TICK}
        self.history, self.retries, self.minute = [], 0, 480
        self._done = threading.Event()

    def play(self, teams, rounds, nemesis=lambda: None):
        with ThreadPoolExecutor(len(teams) + 1) as threads:
            clock = threads.submit(self._keep_time)
            try:
                working = [threads.submit(self._work, team, rounds) for team in teams]
                nemesis()
                for each in working:
                    each.result()
            finally:
                self._done.set()
            clock.result()
        return self.history

    def _ask(self, kind, sent):
        """A write with no answer may have been made, so it is sent again with its key."""
        began, idempotency = time.monotonic(), IdempotencyKey.of(None)

        def attempt():
            try:
                write = self.writes[kind]
                return log.append(
                    self.graph, write, sent, idempotency=idempotency, actor="", config=self.config
                )
            except Unavailable:
                self.retries += 1
                return None

        made = wait_for(attempt, "the engine")
        told = made.event and made.event.result
        self.history.append(Op(kind, dict(sent), told, made.seq, began, time.monotonic()))
        return told

    def _keep_time(self):
        while not self._done.wait(0.005):
            self._ask("tick", Ticking(to=self.minute + 1, jump=True))
            self.minute += 1

    def _work(self, team, rounds):
        random, messages = Random(team), count()
        for number in range(rounds):
            worksite = random.choice(WORKSITES)
            asked = Claiming(team=team, worksite=worksite, minutes=LEASE_MINUTES, metres=0)
            told = self._ask("claim", asked)
            shown = {"lease": told.get("lease"), "epoch": told.get("epoch")}
            for late in (False, True):
                if late and "lease" in told and number % 2 == 0:
                    wait_for(lambda told=told: self.minute > told["expires"], "the lease's end")
                said = {"message": f"{team}-{next(messages)}", "live": random.randrange(999)}
                sent = with_id(Report(team=team, worksite=worksite, **shown, **said))
                for _ in range(1 + (random.random() < 0.2)):
                    self._ask("report", sent)
            if random.random() < 0.5:
                self._ask("release", Release(team=team))


def faults(history, graph):
    """Each is a kind, and the operation or the name that shows it."""
    answered = sorted((op for op in history if op.told), key=lambda op: op.seq)
    return [*_of_order(answered), *_of_leads(answered), *_of_memory(history, answered, graph)]


def _of_order(answered):
    """The log's order must be one that real time allows, with no write missing or made twice."""
    if [op.seq for op in answered] != list(range(1, len(answered) + 1)):
        yield "broken log", None
    latest = 0
    for op in answered:
        if op.ended < (latest := max(latest, op.began)):
            yield "out of order", op


def _of_leads(answered):
    grants, released = defaultdict(list), {}
    for op in answered:
        if op.told.get("outcome") == "GRANTED":
            grants[op.sent["worksite"]].append(op)
        elif op.told.get("outcome") == "RELEASED":
            released[op.told["lease"]] = op.seq

    def holds(grant, seq, minute):
        return grant.seq < seq < released.get(grant.seq, seq + 1) and minute < grant.told["expires"]

    for granted in grants.values():
        for old, new in pairwise(granted):
            if holds(old, new.seq, new.told["minute"]) or new.told["epoch"] <= old.told["epoch"]:
                yield "two leads", new
    for op in answered:
        if op.kind == "report":
            leases = grants[op.sent["worksite"]]
            leads = [g.sent["team"] for g in leases if holds(g, op.seq, op.told["arrived"])]
            if "fence" not in op.told and op.sent["team"] not in leads:
                yield "counted without the lead", op


def _of_memory(history, answered, graph):
    stored = Counter(row["marker"] for row in graph.read(reads.MESSAGES).rows)
    for op in history:
        if op.kind == "report" and stored[op.sent["message"]] != 1:
            yield "counted twice" if stored[op.sent["message"]] else "lost report", op
    counted = [op.sent for op in answered if op.kind == "report" and "fence" not in op.told]
    for worksite, live in {each["worksite"]: each["live"] for each in counted}.items():
        if graph.read(reads.WORKSITE, id=worksite).first["live"] != live:
            yield "wrong worksite", worksite
