"""Chooses the shard for a new graph."""

import random
from contextlib import suppress

import redis

from forkyard.graph.errors import GraphDown
from forkyard.graph.node import Node
from forkyard.graph.topology import Shard
from forkyard.storage.store import Store
from forkyard.worlds.templates import Template


def place(store: Store, template: Template) -> Template | None:
    """The template's build on the next shard, round robin, that is up and has room, or None."""
    builds, answered = list(template.by_shard().values()), False
    first = _next_number(store, template) % len(builds) if len(builds) > 1 else 0
    for build in builds[first:] + builds[:first]:
        with suppress(GraphDown):
            if not is_full(store, build.graph.shard):
                return build
            answered = True
    if not answered:
        raise GraphDown
    return None


def is_full(store: Store, shard: Shard) -> bool:
    return store.server.on_shard(shard, Node.memory).full


def _next_number(store: Store, template: Template) -> int:
    try:
        return int(store.redis.incr(f"{store.config.namespace}:placed:{template.id}"))
    except redis.RedisError:
        return random.getrandbits(32)
