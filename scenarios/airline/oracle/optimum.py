"""Finds the cheapest plan that passes the checks, proved by HiGHS.

Each choice has a binary variable. Every other term is a truth, 0 or 1, that follows from those,
chiefly "this flight is at least t minutes late" for each delay t that it could have. Delays are
exact, not lower bounds: otherwise the model would hold flights for their connections, which no plan
can.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from scenarios.airline.oracle.choices import Action, Choice, choices, free_standby
from scenarios.airline.oracle.model import KEYS, Leg, Rosters, World
from scenarios.airline.oracle.program import FALSE, TRUE, Program, Sum, total

Key = tuple[str, int]
"""A flight's id; with the number of its choice, for a ferry that isn't flown yet."""


class Optimum(NamedTuple):
    cost: int
    actions: list[Action]
    choices: int


@dataclass
class Lateness:
    """Whether a delay is at least each of the values that it can take."""

    values: list[int] = field(default_factory=list)
    truths: list[Sum] = field(default_factory=list)

    def at_least(self, minutes: int) -> Sum:
        at = bisect_left(self.values, minutes)
        return self.truths[at] if at < len(self.values) else FALSE


def optimum(world: World) -> Optimum | None:
    """Return the best plan, or None if no plan made of these moves passes."""
    return _Model(world).solve()


class _Model:
    def __init__(self, world: World) -> None:
        self.world = world
        self.program = Program()
        self.choices = choices(world)
        self.taken = [self.program.variable(whole=True) for _ in self.choices]
        self.legs: dict[Key, Leg] = {}
        self.flies: dict[Key, Sum] = defaultdict(dict)
        self.follows: dict[tuple[str, Key], dict[Key, Sum]] = defaultdict(dict)
        self.grounded: dict[Key, dict[str, Sum]] = defaultdict(dict)
        self.duty_room: dict[Key, dict[int, Sum]] = defaultdict(dict)
        self.late: dict[Key, Lateness] = {}
        self.inbound: dict[tuple[str, Key], list[tuple[int, Sum]]] = defaultdict(list)

        self._count(world.rosters, 0, TRUE)
        for number, (choice, taken) in enumerate(zip(self.choices, self.taken, strict=True), 1):
            replaced = {key: world.rosters.get(key, []) for key in choice.rosters}
            self._count(replaced, 0, total([], [taken]))
            self._count(choice.rosters, number, taken)
        self._limit_resources()
        for key in sorted(self.legs, key=lambda key: (self.legs[key].departs, key)):
            self._settle(key)
        self._charge()

    def _count(self, rosters: Rosters, number: int, truth: Sum) -> None:
        """Add `truth` to each term of these rosters. Taken choices share none, so sums are 0/1."""
        world = self.world
        grounded = {each.target for each in world.closed if each.kind == "aircraft"}

        def add(sums: dict[Any, Sum], at: object) -> None:
            sums[at] = total([sums.get(at, FALSE), truth])

        for (via, name), legs in rosters.items():
            keys = [(leg.id, 0 if leg.id in world.legs else number) for leg in legs]
            for key, leg in zip(keys, legs, strict=True):
                self.legs.setdefault(key, leg)
                if via == "aircraft":
                    add(self.flies, key)
                    if name in grounded:
                        add(self.grounded[key], name)
            for before, after in pairwise(keys):
                add(self.follows[via, before], after)
            if via == "crew" and legs:
                duty = legs[-1].arrives - legs[0].departs + world.settings["duty_overhead"]
                add(self.duty_room[keys[-1]], world.longest_duty(name) - duty)

    def _limit_resources(self) -> None:
        stock = free_standby(self.world)
        by_owner, by_pool = defaultdict(list), defaultdict(list)
        for choice, taken in zip(self.choices, self.taken, strict=True):
            by_pool[choice.pool].append(taken)
            for owner in choice.rosters.keys() & self.world.rosters.keys():
                by_owner[owner].append(taken)
        for owner in sorted(by_owner):
            self.program.at_most(total(by_owner[owner]), TRUE)
        for pool, names in stock.items():
            self.program.at_most(total(by_pool[pool]), {0: len(names)})

    def _settle(self, key: Key) -> None:
        program, world, leg = self.program, self.world, self.legs[key]
        flies = self.flies[key] = program.named(self.flies[key])
        waits = [self._wait(self.inbound[via, key]) for via in KEYS]
        passed = sorted({0, *waits[0].values, *waits[1].values})
        at_least = [flies, *(program.either(*(w.at_least(t) for w in waits)) for t in passed[1:])]

        # A window only ever adds delay, so the grounded aircraft's case implies the usual one.
        cases = {"": TRUE} | self.grounded[key]
        released = {
            tail: [world.release(leg._replace(tail=tail), minutes) for minutes in passed]
            for tail in cases
        }
        late = self.late[key] = Lateness()
        for value in sorted({minutes for each in released.values() for minutes in each} - {0}):
            ways = []
            for tail, truth in cases.items():
                if (at := bisect_left(released[tail], value)) < len(passed):
                    ways.append(truth if tail and not at else program.both(truth, at_least[at]))
            if value > world.settings["max_delay"]:
                program.at_most(total(ways), FALSE)
                break
            late.values.append(value)
            late.truths.append(program.either(*ways))
        for room, applies in self.duty_room[key].items():
            if (over := late.at_least(room + 1) if room >= 0 else TRUE) != FALSE:
                program.at_most(total([applies, over]), TRUE)
        for via in KEYS:
            self._pass_on(via, key)

    def _wait(self, arrivals: list[tuple[int, Sum]]) -> Lateness:
        values = sorted({minutes for minutes, _ in arrivals})
        truths: list[Sum] = []
        for value in reversed(values):
            exactly = [truth for minutes, truth in arrivals if minutes == value]
            truths.append(self.program.named(total([*truths[-1:], *exactly])))
        return Lateness(values, truths[::-1])

    def _pass_on(self, via: str, key: Key) -> None:
        """Share out each delay that the flight could have among those that could follow it."""
        program, late, leg = self.program, self.late[key], self.legs[key]
        steps = pairwise([*late.truths, FALSE])
        exactly = [total([this], [more]) for this, more in steps]
        onward = {after: truth for after, truth in self.follows[via, key].items() if truth}
        shares: dict[Key | None, list[Sum]] = defaultdict(list)
        last = total([self.flies[key]], onward.values())
        ways: dict[Key | None, Sum] = {None: last} if last else {}
        ways.update(onward.items())
        for minutes, truth in zip(late.values, exactly, strict=True):
            parts = [truth] if len(ways) == 1 else [program.variable() for _ in ways]
            if len(ways) > 1:
                program.equal(total(parts), truth)
            for after, part in zip(ways, parts, strict=True):
                shares[after].append(part)
                if after is not None:
                    slack = self.legs[after].departs - leg.arrives - self.world.minimum(via)
                    if minutes > max(0, slack):
                        self.inbound[via, after].append((minutes - max(0, slack), part))
        for after, parts in shares.items():
            program.at_most(total(parts), ways[after])

    def _charge(self) -> None:
        program, world, price = self.program, self.world, self.world.settings
        cancelled = {
            id_: total([TRUE], [self.flies[id_, 0]]) if leg.status == "scheduled" else TRUE
            for id_, leg in world.legs.items()
            if leg.status != "not_flown" and not leg.ferry
        }
        for id_, truth in cancelled.items():
            program.charge(price["cancellation"], truth)
            late = self.late.get((id_, 0), Lateness())
            for (low, high), over in zip(pairwise([0, *late.values]), late.truths, strict=False):
                program.charge(price["delay_minute"] * (high - low), over)
        for choice, taken in zip(self.choices, self.taken, strict=True):
            kinds = [each["kind"] for each in choice.actions if each["kind"] != "cancel"]
            program.charge(sum(price[kind] for kind in kinds), taken)
        for inbound, outbound, passengers in world.published.dataset.connections:
            a, b = (self.late.get((id_, 0), Lateness()) for id_ in (inbound, outbound))
            slack = world.legs[outbound].departs - world.legs[inbound].arrives
            slack -= price["min_connection"]
            ways = [cancelled[inbound], cancelled[outbound]]
            ways += [total([a.at_least(t)], [b.at_least(t - slack)]) for t in a.values if t > slack]
            if any(ways):
                program.charge(
                    price["missed_connection"] * passengers, missed := program.variable()
                )
                for way in filter(None, ways):
                    program.at_most(way, missed)

    def solve(self) -> Optimum | None:
        if (solved := self.program.solve()) is None:
            return None
        cost, values = solved
        taken = [c for c, t in zip(self.choices, self.taken, strict=True) if values[min(t)] > 0.5]
        return Optimum(cost, _with_names(self.world, taken), len(self.choices))


def _with_names(world: World, taken: list[Choice]) -> list[Action]:
    free, actions = free_standby(world), []
    for choice in taken:
        first, *rest = choice.actions
        actions += [first | ({"using": free[choice.pool].pop()} if choice.pool else {}), *rest]
    return actions
