"""Random changes, for the property test of the log, for trials and for `bench`."""

from random import Random

from forkyard.kit import Reader, World
from scenarios.network.analysis.network import Network
from scenarios.network.models import requests
from scenarios.network.queries.examples import RANDOM_WRITES
from scenarios.network.tools import changes


def random_move(world: World, random: Random) -> None:
    if random.random() < 0.25:
        changes.cypher(world, requests.OwnCypher(cypher=random.choice(RANDOM_WRITES)))
    else:
        fail_or_add(world, random)


def fail_or_add(world: Reader, random: Random) -> None:
    network, chance = Network.read(world), random.random()
    edge = random.randrange(len(network.edge_keys))
    start, end = (f"#{network.keys[ends[edge]]}" for ends in (network.starts, network.ends))
    which, value = requests.WhichEdges(start=start, end=end), random.randint(1, 4000) / 8
    if chance < 0.5:
        (changes.restore_edge if network.failed[edge] else changes.fail_edge)(world, which)
    elif chance < 0.65:
        is_up = network.up[network.starts[edge]]
        (changes.fail_node if is_up else changes.restore_node)(
            world, requests.WhichNode(node=start)
        )
    elif chance < 0.85:
        changes.set_capacity(world, requests.NewCapacity(start=start, end=end, capacity=value))
    else:
        other = f"#{random.choice(network.keys.tolist())}"
        changes.add_edge(
            world, requests.NewEdge(start=start, end=other, cost=value, capacity=value)
        )
