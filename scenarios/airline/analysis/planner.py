"""A heuristic search for plans: greedy descent over moves, then exchanges that lower the cost.

None of its estimates is shown. Forks give the figures.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush

from scenarios.airline.analysis.cost_model import BREACH, CostModel
from scenarios.airline.analysis.day import Day, Owner
from scenarios.airline.analysis.moves import Move, MoveFinder, Pool
from scenarios.airline.models.requests import MAX_ACTIONS, Action

Option = tuple[Move, ...]
"""One move, or two that help only together: a flight waits for its aircraft and its crew."""
Checkpoint = tuple[tuple[int, int], list[Move]]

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
        self._claimed: dict[Owner, Move] = {}
        self._used_up: set[Pool] = set()
        self._taken: set[Owner | tuple[Pool]] = set()
        self.options = _with_pairs(self.moves)
        self._needs = {option: _needs_of(option) for option in [(), *self.options]}
        self.promising: dict[Option, set[int]] = {}
        """The options that have helped at some point, with the flights that they then moved."""

    @property
    def passes(self) -> bool:
        return self.model.cost < BREACH

    def checkpoint(self) -> Checkpoint:
        return self.model.mark(), self.chosen

    def restore(self, checkpoint: Checkpoint) -> None:
        self.model.back_to(checkpoint[0])
        self._choose(checkpoint[1])

    def _choose(self, moves: list[Move]) -> None:
        self.chosen = moves
        self._claimed = {owner: move for move in moves for owner in move.claims}
        used = Counter(move.pool for move in moves if move.pool)
        self._used_up = {pool for pool, count in used.items() if count >= len(self._pools[pool])}
        self._taken = {*self._claimed, *((pool,) for pool in self._used_up)}

    def add(self, option: Option) -> None:
        for move in option:
            self.model.make(move)
        self._choose([*self.chosen, *option])

    def drop(self, moves: Sequence[Move]) -> None:
        for move in moves:
            self.model.unmake(move)
        self._choose([move for move in self.chosen if move not in moves])

    def fits(self, option: Option) -> bool:
        return self._taken.isdisjoint(self._needs[option])

    def gain(self, option: Option) -> int:
        model = self.model
        if not (self.fits(option) and model.could_help(option[0])):
            return 0
        mark = model.mark()
        for move in option:
            model.make(move)
        gain = mark[1] - model.cost
        if gain > 0 and option not in self.promising:
            self.promising[option] = model.touched_since(mark)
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
            affected = self.model.touched_since(start[0])
            pools, gone = {(move.pool,) for move in out if move.pool}, set(out)
            self.descend(
                option
                for option, moved in self.promising.items()
                if self.fits(option)
                and gone.isdisjoint(option)
                and not (moved.isdisjoint(affected) and pools.isdisjoint(self._needs[option]))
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


def _needs_of(option: Option) -> frozenset[Owner | tuple[Pool]]:
    """Return an option's aircraft, crews and pools. A pool is wrapped to differ from an owner."""
    pools = [(move.pool,) for move in option if move.pool]
    return frozenset([*pools, *(owner for move in option for owner in move.claims)])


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
