"""Which node has which graph. A lone server is one shard, whose tag is empty.

redis-py's cluster client is not used: it can send a write twice, and offers one time limit for
all commands.
"""

import re
import time
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from redis.crc import key_slot

from forkyard.graph.errors import GraphDown
from forkyard.graph.node import Node

# A primary that hangs gives no error for a long time, but the others know who took its place.
MAP_SECONDS = 3


@dataclass(frozen=True)
class Shard:
    tag: str
    """A hash tag that maps to this shard. It identifies the shard, even after a failover."""
    primary: Node
    replicas: tuple[Node, ...] = ()


@dataclass(frozen=True)
class _Map:
    first_slots: list[int]
    owners: list[Shard]


class Topology:
    def __init__(self, urls: str, query_seconds: int) -> None:
        seeds = (Node(url, query_seconds) for url in re.split(r",\s*(?=\w+://)", urls))
        self._nodes = {node.url: node for node in seeds}
        self._map: _Map | None = None
        self._read_again_at = 0.0

    @property
    def clustered(self) -> bool:
        return bool(self._current().owners[0].tag)

    def shards(self) -> list[Shard]:
        return list(dict.fromkeys(self._current().owners))

    def shard_of(self, name: str) -> Shard:
        known = self._current()
        if len(known.owners) == 1:
            return known.owners[0]
        return known.owners[bisect_right(known.first_slots, key_slot(name.encode())) - 1]

    def tag_beside(self, name: str) -> str:
        """The tag that a graph needs to be a copy of this one."""
        return tag_of_slot(key_slot(name.encode())) if self.clustered else ""

    def mark_failed(self, node: Node) -> None:
        """After a node has failed or redirected a command, read the map again from another."""
        self._ask_last(node)
        self._read_again_at = 0

    def _current(self) -> _Map:
        known = self._map
        if known is None or (known.owners[0].tag and time.monotonic() > self._read_again_at):
            # Other threads go on with the old map meanwhile.
            self._read_again_at = time.monotonic() + MAP_SECONDS
            known = self._map = self._read()
        return known

    def _read(self) -> _Map:
        *others, last = self._nodes.values()
        for node in others:
            try:
                return self._ask(node)
            except GraphDown:
                self._ask_last(node)
        return self._ask(last)

    def _ask_last(self, node: Node) -> None:
        others = {url: each for url, each in list(self._nodes.items()) if each is not node}
        self._nodes = others | {node.url: node}

    def _ask(self, node: Node) -> _Map:
        # With no other node to ask, a busy one is waited for.
        client = node.probe if len(self._nodes) > 1 else node.client
        with node.translated("CLUSTER SLOTS"):
            if not client.info("cluster").get("cluster_enabled"):
                return _Map([0], [Shard("", node)])
            ranges = sorted(client.execute_command("CLUSTER", "SLOTS"))  # type: ignore[no-untyped-call]
        if not ranges:
            raise GraphDown
        shards: dict[Node, Shard] = {}
        owners = []
        for first_slot, _, *members in ranges:
            primary, *replicas = (self._node_at(node, *member[:2]) for member in members)
            shard = Shard(tag_of_slot(first_slot), primary, tuple(replicas))
            owners.append(shards.setdefault(primary, shard))
        return _Map([each[0] for each in ranges], owners)

    def _node_at(self, asked: Node, host: Any, port: int) -> Node:
        parts = urlsplit(asked.url)
        host = host or parts.hostname
        credentials, at, _ = parts.netloc.rpartition("@")
        netloc = f"{credentials}{at}{f'[{host}]' if ':' in host else host}:{port}"
        url = parts._replace(netloc=netloc).geturl()
        return self._nodes.setdefault(url, Node(url, asked.query_seconds))


@cache
def tag_of_slot(slot: int) -> str:
    return next(tag for tag in map(str, count()) if key_slot(tag.encode()) == slot)
