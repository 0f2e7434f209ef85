"""Tools that find the worst failure, and suggest and test repairs."""

from collections import Counter

from forkyard.kit import Answer, Fork, NoArguments, NotInGraph, Reader, answered, tool, what_if
from forkyard.kit.wording import counted
from scenarios.network.analysis import structure
from scenarios.network.analysis.critical import rank_failures
from scenarios.network.analysis.network import Network
from scenarios.network.analysis.repairs import suggest_repairs
from scenarios.network.analysis.routing import Router, read_demand
from scenarios.network.models.answers import Critical, Harm, Ideas, Trial
from scenarios.network.models.requests import NewEdge, Repair, WhichElement
from scenarios.network.models.wording import amount
from scenarios.network.queries.writes import REPAIR
from scenarios.network.tools.changes import addition_of


@tool("Find the most critical element", reusable=True)
def most_critical(world: Reader, asked: WhichElement) -> Answer[Critical]:
    """The link or node whose failure leaves the most demand with no path, or else costs it most.

    In a large network, only those that carry the most demand are tried.
    """
    found = rank_failures(_router(world), asked.element)
    if not found.ranking:
        raise NotInGraph(f"No {asked.element} is working.")
    among = f"all {found.of:,}" if found.tested == found.of else f"the busiest {found.tested:,}"
    worst = found.ranking[0]
    return answered(f"Of {among} {asked.element}s, the worst to lose is {worst.title}.", found)


@tool("Search for repairs", reusable=True)
def find_repairs(world: Reader, _: NoArguments) -> Answer[Ideas]:
    """Suggest new links that bypass what has failed. Test each with try_repair.

    A link is modelled on the two edges that it skips: their costs added, and the smaller capacity.
    """
    router = _router(world)
    network, (found, considered) = router.network, suggest_repairs(router)
    uses = Counter(network.ids)

    def name(key: int) -> str:
        id_ = network.ids[network.place(key)]
        return id_ if uses[id_] == 1 and id_[:1] not in "#" and id_ == id_.strip() else f"#{key}"

    repairs = [
        Repair(
            edges=[
                NewEdge(start=name(e.start), end=name(e.end), cost=e.cost, capacity=e.capacity)
                for e in edges
            ]
        )
        for edges in found
    ]
    summary = f"Of {counted(considered, 'possible link')}, {len(repairs)} are worth a test."
    return answered(summary, Ideas(repairs=repairs, considered=considered))


@what_if("Test a repair", reusable=True)
def try_repair(fork: Fork, plan: Repair) -> Answer[Trial]:
    """Add these edges on a fork, and measure the harm that is left."""
    fork.write(REPAIR, addition := addition_of(fork, plan.edges))
    router = _router(fork)
    network, harm = router.network, router.demand.harm(router.costs())
    outside = structure.outside_largest(network, structure.components(network))
    trial = Trial(**dict(harm), cut_off=int(outside.sum()), addition=addition)
    return answered(f"With {addition.title}, {in_words(harm)}.", trial)


def in_words(harm: Harm) -> str:
    paths = f"{amount(harm.unserved)} units have no" if harm.unserved else "all demand has a"
    return f"{paths} path, and the extra cost is {amount(harm.extra_cost)}"


def _router(world: Reader) -> Router:
    return Router(Network.read(world), world.once_per_template(read_demand))
