"""Greedy descent over moves, then exchanges: take some out, put others in, keep what is cheaper."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush

from scenarios.airline.analysis.day import Day, Owner
from scenarios.airline.models import Action
from scenarios.airline.models.requests import MAX_ACTIONS
from scenarios.airline.search.moves import Catalogue, Move, Pool
from scenarios.airline.search.sketch import BREACH, Sketch

Option = tuple[Move, ...]
"""One move, or two that help only together: a flight waits for its aircraft and its crew."""
Checkpoint = tuple[tuple[int, int], list[Move]]

# Work is counted in flights settled, not in seconds, so that a search always gives the same plans.
EXCHANGE_WORK = 120_000
MAX_WORK = 2_000_000


class Planner:
    def __init__(self, day: Day) -> None:
        self.sketch = sketch = Sketch(day)
        catalogue = Catalogue(day, sketch.in_breach())
        self.moves = catalogue.moves()
        self._pools = catalogue.pools
        for move in self.moves:
            sketch.learn(move)
        self.chosen: list[Move] = []
        self._claimed: dict[Owner, Move] = {}
        self._used_up: set[Pool] = set()
        self._taken: set[Owner | tuple[Pool]] = set()
        self.options = _with_pairs(self.moves)
        self._needs = {option: _needs_of(option) for option in [(), *self.options]}
        self.promising: dict[Option, set[int]] = {}
        """The options that have helped at some point, with the flights that they then moved."""

    @property
    def passes(self) -> bool:
        return self.sketch.cost < BREACH

    def checkpoint(self) -> Checkpoint:
        return self.sketch.mark(), self.chosen

    def restore(self, checkpoint: Checkpoint) -> None:
        self.sketch.back_to(checkpoint[0])
        self._choose(checkpoint[1])

    def _choose(self, moves: list[Move]) -> None:
        self.chosen = moves
        self._claimed = {owner: move for move in moves for owner in move.claims}
        used = Counter(move.pool for move in moves if move.pool)
        self._used_up = {pool for pool, count in used.items() if count >= len(self._pools[pool])}
        self._taken = {*self._claimed, *((pool,) for pool in self._used_up)}

    def add(self, option: Option) -> None:
        for move in option:
            self.sketch.make(move)
        self._choose([*self.chosen, *option])

    def drop(self, moves: Sequence[Move]) -> None:
        for move in moves:
            self.sketch.unmake(move)
        self._choose([move for move in self.chosen if move not in moves])

    def fits(self, option: Option) -> bool:
        return self._taken.isdisjoint(self._needs[option])

    def gain(self, option: Option) -> int:
        sketch = self.sketch
        if not (self.fits(option) and sketch.could_help(option[0])):
            return 0
        mark = sketch.mark()
        for move in option:
            sketch.make(move)
        gain = mark[1] - sketch.cost
        if gain > 0 and option not in self.promising:
            self.promising[option] = sketch.touched_since(mark)
        sketch.back_to(mark)
        return gain

    def descend(self, options: Iterable[Option], until: Callable[[], bool] = lambda: False) -> bool:
        """Add the best while any helps. A gain is priced again only when it comes to the top."""
        priced = ((-self.gain(option), n, option) for n, option in enumerate(list(options)))
        queue, before = [each for each in priced if each[0] < 0], self.chosen
        heapify(queue)
        while queue and not until():
            _, number, option = heappop(queue)
            if (gain := self.gain(option)) <= 0:
                continue
            if queue and gain < -queue[0][0]:
                heappush(queue, (-gain, number, option))
            elif sum(len(move.draft.actions) for move in (*self.chosen, *option)) <= MAX_ACTIONS:
                self.add(option)
        return self.chosen is not before

    def prune(self) -> None:
        for move in self.chosen:
            start = self.checkpoint()
            self.drop([move])
            if self.sketch.cost > start[0][1]:
                self.restore(start)

    def search(self) -> None:
        sketch = self.sketch
        while self.descend(self.options) and sketch.work < MAX_WORK:
            self.prune()
        enough = sketch.work + EXCHANGE_WORK
        improved = True
        while improved:
            cost = sketch.cost
            for move in self.chosen:
                if move in self.chosen and sketch.work < enough:
                    self._exchange([move], ())
            for option in list(self.promising):
                if sketch.work < enough and not set(option) & set(self.chosen):
                    for rivals in self._rivals(option):
                        if self._exchange(rivals, option):
                            break
            improved = sketch.cost < cost
            if improved:
                self.descend(self.options)

    def _rivals(self, option: Option) -> list[list[Move]]:
        """Each way to make room for it."""
        owners = sorted(owner for move in option for owner in move.claims if owner in self._claimed)
        ways = [list(dict.fromkeys(self._claimed[owner] for owner in owners))]
        for pool in (move.pool for move in option):
            if pool in self._used_up and not any(move.pool == pool for move in ways[0]):
                ways = [[*way, m] for way in ways for m in self.chosen if m.pool == pool]
        return [way for way in ways if way]

    def _exchange(self, out: list[Move], instead: Option) -> bool:
        start = self.checkpoint()
        self.drop(out)
        if self.fits(instead):
            self.add(instead)
            stirred = self.sketch.touched_since(start[0])
            pools, gone = {(move.pool,) for move in out if move.pool}, set(out)
            self.descend(
                option
                for option, moved in self.promising.items()
                if self.fits(option)
                and gone.isdisjoint(option)
                and not (moved.isdisjoint(stirred) and pools.isdisjoint(self._needs[option]))
            )
        if self.sketch.cost >= start[0][1]:
            self.restore(start)
            return False
        self.prune()
        return True

    def actions(self) -> list[Action]:
        """What is chosen, in the day's order, with a spare or a reserve of its own for each."""
        free = {pool: iter(names) for pool, names in self._pools.items()}
        actions = []
        for move in sorted(self.chosen, key=_when):
            first, *rest = move.draft.actions
            named = {"using": next(free[move.pool])} if move.pool else {}
            actions += [first.model_copy(update=named), *rest]
        return actions


def _needs_of(option: Option) -> frozenset[Owner | tuple[Pool]]:
    """Its aircraft and crews, and its pools, which are wrapped so that none passes for a name."""
    pools = [(move.pool,) for move in option if move.pool]
    return frozenset([*pools, *(owner for move in option for owner in move.claims)])


def _when(move: Move) -> tuple[int, str]:
    first = move.draft.actions[0]
    return move.draft.day.flights[first.flight].departs, str(first)


def _with_pairs(moves: list[Move]) -> list[Option]:
    reserves = defaultdict(list)
    for move in moves:
        if move.kinds == {"reserve"}:
            reserves[move.draft.actions[0].flight].append(move)
    pairs = [
        (move, reserve)
        for move in moves
        if (first := move.draft.actions[0]).kind in ("spare", "swap")
        for flight in (first.flight, first.using or "")
        for reserve in reserves[flight]
        if move.claims.isdisjoint(reserve.claims)
    ]
    return [*((move,) for move in moves), *pairs]
