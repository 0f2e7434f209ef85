"""Every move that the search may choose among, listed afresh from the rules in docs/airline.md."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from scenarios.airline.oracle.model import KEYS, Leg, Rosters, World

Action = dict[str, str]
Pool = tuple[str, str]


@dataclass(frozen=True)
class Choice:
    actions: list[Action]
    pool: Pool | None
    rosters: Rosters
    """The new rosters of the aircraft and crews that it changes."""


def free_standby(world: World) -> dict[Pool, list[str]]:
    grounded = {("aircraft", each.target) for each in world.closed if each.kind == "aircraft"}
    pools: dict[Pool, list[str]] = {}
    for (via, name), base in sorted(world.published.standby.items()):
        if (via, name) not in world.rosters and (via, name) not in grounded:
            pools.setdefault((via, base), []).append(name)
    return pools


def choices(world: World) -> list[Choice]:
    found = []
    for actions, pool in _candidates(world):
        changed = _changed_rosters(world, world.after(actions))
        if not any(map(world.is_new, world.static_faults(changed))):
            found.append(Choice(actions, pool, changed))
    return found


def _changed_rosters(world: World, after: World) -> Rosters:
    """Compare only the owners of changed legs, since a day has hundreds of others."""
    edited = [leg for id_, leg in after.legs.items() if leg is not world.legs.get(id_)]
    versions = [*edited, *(world.legs[leg.id] for leg in edited if leg.id in world.legs)]
    owners = {(via, n) for leg in versions for via, key in KEYS.items() if (n := getattr(leg, key))}
    legs = {leg.id: after.legs[leg.id] for key in owners for leg in world.rosters.get(key, [])}
    rosters = replace(after, legs=legs | {leg.id: leg for leg in edited}).rosters
    return {
        key: rosters.get(key, [])
        for key in sorted(owners)
        if _ids(rosters.get(key, [])) != _ids(world.rosters.get(key, []))
    }


def _ids(legs: list[Leg]) -> list[str]:
    return [leg.id for leg in legs]


def _candidates(world: World) -> Iterator[tuple[list[Action], Pool | None]]:
    def act(kind: str, leg: Leg, using: str = "") -> Action:
        return {"kind": kind, "flight": leg.id} | ({"using": using} if using else {})

    late = {id_ for id_ in world.lateness if not world.legs[id_].ferry}
    held = {each.target for each in world.closed if each.kind == "flight"}
    pools, landed = free_standby(world), Counter[str]()
    breaches = {
        world.legs[subject].tail if of == "delay" else world.rosters["crew", subject][-1].tail
        for invariant, subject, of, _ in world.faults()
        if invariant in ("duty_limit", "final_status")
    }
    for (via, tail), legs in world.rosters.items():
        if via != "aircraft":
            continue
        for first, end in combinations(range(len(legs) + 1), 2):
            run = legs[first:end]
            round_trip = len(run) <= 4 and run[0].origin == run[-1].destination
            rest_of_day = end == len(legs) and tail in breaches and run[0].id in late
            if rest_of_day or (round_trip and late & set(_ids(run))):
                yield [act("cancel", leg) for leg in run], None
            if len(run) == 2:
                landed[run[1].id] = run[0].arrives
                if run[0].id in held & late and run[0].origin != run[1].origin:
                    yield [act("cancel", run[0]), act("ferry", run[1])], None

    for leg in (world.legs[id_] for id_ in sorted(late)):
        if ("crew", leg.origin) in pools:
            yield [act("reserve", leg, pools["crew", leg.origin][0])], ("crew", leg.origin)
        bases = [base for via, base in pools if via == "aircraft"]
        if leg.origin in bases:
            yield [act("spare", leg, pools["aircraft", leg.origin][0])], ("aircraft", leg.origin)
        elif bases:
            _, base = min((world.flying_time(base, leg.origin), base) for base in bases)
            spare = act("spare", leg, pools["aircraft", base][0])
            yield [spare, act("ferry", leg)], ("aircraft", base)
    for a, b in combinations((leg for leg in world.flying if not leg.ferry), 2):
        swappable = a.origin == b.origin and a.tail != b.tail and late & {a.id, b.id}
        if swappable and max(landed[a.id], landed[b.id]) <= min(a.departs, b.departs):
            yield [act("swap", a, b.id)], None
