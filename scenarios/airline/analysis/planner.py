"""A heuristic search for plans: greedy descent over moves, then exchanges that lower the cost.

None of its estimates is shown. Forks give the figures.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush

from scenarios.airline.analysis.cost_model import BREACH, CostModel
from scenarios.airline.analysis.day import Day
from scenarios.airline.analysis.moves import Move, MoveFinder
from scenarios.airline.models.requests import MAX_ACTIONS, Action

Option = tuple[Move, ...]
"""One move, or two that help only together: a flight waits for its aircraft and its crew."""
Checkpoint = tuple[tuple[int, int], list[Move], int]

# Work is counted in flights settled, not in seconds, so that a search always gives the same plans.
EXCHANGE_WORK = 120_000
MAX_WORK = 2_000_000


class Planner:
    def __init__(self, day: Day) -> None:
        self.model = model = CostModel(day)
        finder = MoveFinder(day, model.in_breach())
        self.moves = finder.moves()
        self._pools = finder.pools
        for move in self.moves:
            model.prepare(move)
        self.chosen: list[Move] = []
        self.options = _with_pairs(self.moves)
        # A set of aircraft, crews and pools, or of flights, is an integer with a bit for each.
        owner_bit = {owner: 1 << n for n, owner in enumerate(day.legs, len(self._pools))}
        self._pool_bit = {pool: 1 << n for n, pool in enumerate(self._pools)}
        self._claims = {move: sum(map(owner_bit.__getitem__, move.claims)) for move in self.moves}
        self._needs = {option: self._needs_of(option) for option in [(), *self.options]}
        self._taken = 0
        self.promising: dict[Option, tuple[int, int]] = {}
        """The options that have helped at some point: the flights they moved, and their needs."""

    @property
    def passes(self) -> bool:
        return self.model.cost < BREACH

    def checkpoint(self) -> Checkpoint:
        return self.model.mark(), self.chosen, self._taken

    def restore(self, checkpoint: Checkpoint) -> None:
        mark, self.chosen, self._taken = checkpoint
        self.model.back_to(mark)

    def _choose(self, moves: list[Move]) -> None:
        self.chosen, self._taken = moves, sum(map(self._claims.__getitem__, moves))
        used = [move.pool for move in moves if move.pool]
        for pool in set(used):
            if used.count(pool) >= len(self._pools[pool]):
                self._taken |= self._pool_bit[pool]

    def _needs_of(self, moves: Iterable[Move]) -> int:
        needs = 0
        for move in moves:
            needs |= self._claims[move] | (self._pool_bit[move.pool] if move.pool else 0)
        return needs

    def add(self, option: Option) -> None:
        for move in option:
            self.model.make(move)
        self._choose([*self.chosen, *option])

    def drop(self, moves: Sequence[Move]) -> None:
        for move in moves:
            self.model.unmake(move)
        self._choose([move for move in self.chosen if move not in moves])

    def fits(self, option: Option) -> bool:
        return not self._taken & self._needs[option]

    def gain(self, option: Option) -> int:
        model = self.model
        if not (self.fits(option) and model.could_help(option[0])):
            return 0
        mark = model.mark()
        for move in option:
            model.make(move)
        gain = mark[1] - model.cost
        if gain > 0 and option not in self.promising:
            self.promising[option] = model.touched_since(mark), self._needs[option]
        model.back_to(mark)
        return gain

    def descend(self, options: Iterable[Option], until: Callable[[], bool] = lambda: False) -> bool:
        """Add the best option while any helps. Only the top of the queue is priced again."""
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
            if self.model.cost > start[0][1]:
                self.restore(start)

    def search(self) -> None:
        model = self.model
        while self.descend(self.options) and model.work < MAX_WORK:
            self.prune()
        enough = model.work + EXCHANGE_WORK
        improved = True
        while improved:
            cost = model.cost
            for move in self.chosen:
                if move in self.chosen and model.work < enough:
                    self._exchange([move], ())
            for option in list(self.promising):
                if model.work < enough and not set(option) & set(self.chosen):
                    for conflicts in self._conflicts(option):
                        if self._exchange(conflicts, option):
                            break
            improved = model.cost < cost
            if improved:
                self.descend(self.options)

    def _conflicts(self, option: Option) -> list[list[Move]]:
        """List each set of chosen moves that could be dropped to make room for the option."""
        wanted = {owner for move in option for owner in move.claims}
        claimed = {owner: move for move in self.chosen for owner in move.claims & wanted}
        ways = [list(dict.fromkeys(claimed[owner] for owner in sorted(claimed)))]
        for pool in (move.pool for move in option):
            if (
                pool
                and self._taken & self._pool_bit[pool]
                and not any(move.pool == pool for move in ways[0])
            ):
                ways = [[*way, m] for way in ways for m in self.chosen if m.pool == pool]
        return [way for way in ways if way]

    def _exchange(self, out: list[Move], instead: Option) -> bool:
        start = self.checkpoint()
        self.drop(out)
        if self.fits(instead):
            self.add(instead)
            affected, taken, gone = self.model.touched_since(start[0]), self._taken, set(out)
            pools = self._needs_of(out) & sum(self._pool_bit.values())
            self.descend(
                option
                for option, (moved, needs) in self.promising.items()
                if not needs & taken and (moved & affected or needs & pools)
                if gone.isdisjoint(option)
            )
        if self.model.cost >= start[0][1]:
            self.restore(start)
            return False
        self.prune()
        return True

    def actions(self) -> list[Action]:
        """List the chosen actions in the day's order, each with its own spare or reserve."""
        free = {pool: iter(names) for pool, names in self._pools.items()}
        actions = []
        for move in sorted(self.chosen, key=_departure_order):
            first, *rest = move.draft.actions
            named = {"using": next(free[move.pool])} if move.pool else {}
            actions += [first.model_copy(update=named), *rest]
        return actions


def _departure_order(move: Move) -> tuple[int, str]:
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
