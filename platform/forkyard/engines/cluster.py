"""A local FalkorDB Cluster: its layout, which is fixed for a home, and joining its nodes."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import redis

from forkyard.engines.home import Home, write_private
from forkyard.engines.redis_server import connect
from forkyard.errors import SetupFailed
from forkyard.settings.config import Config

LAYOUT_FORMAT = 1
SLOTS = 16384


class Layout(NamedTuple):
    shards: int = 1
    replicas: int = 0

    @property
    def nodes(self) -> int:
        return self.shards * (1 + self.replicas)

    def __str__(self) -> str:
        if self.shards == 1:
            return "one FalkorDB server"
        return f"{self.shards} shards with {self.replicas} replica(s) each"


class Member(NamedTuple):
    url: str
    bus_port: int
    folder: Path

    @property
    def host(self) -> str | None:
        return urlsplit(self.url).hostname

    @property
    def port(self) -> int | None:
        return urlsplit(self.url).port


def layout_of(config: Config, home: Home) -> Layout:
    """The layout that the home was made with. A new home takes the one in the settings."""
    file = home.path / "data/cluster/layout.json"
    if file.exists():
        stored = json.loads(file.read_bytes())
        kept = Layout(stored["shards"], stored["replicas"])
    elif any(home.path.glob("data/graph/*")) or config.shards <= 1:
        kept = Layout()
    else:
        kept = Layout(config.shards, config.replicas)
        home.folder("data/cluster")
        write_private(file, json.dumps({"format": LAYOUT_FORMAT, **kept._asdict()}))
    names_replicas = kept.shards > 1 and "replicas" in config.model_fields_set
    if config.shards not in (0, kept.shards) or (
        names_replicas and config.replicas != kept.replicas
    ):
        raise SetupFailed(
            f"{home.path} holds {kept}. To change that, make a `backup`, and `restore --shards N` "
            "it into another FORKYARD_HOME."
        )
    return kept


def readdress(members: Sequence[Member]) -> None:
    """Write the new ports into each node's list of peers, since ports are picked at each start."""
    files = {each: file for each in members if (file := each.folder / "nodes.conf").exists()}
    addresses = {
        own[1]: f"{member.host}:{member.port}@{member.bus_port}"
        for member, file in files.items()
        if (own := re.search(r"^(\w{40}) \S+ myself", file.read_text(), re.M))
    }
    for file in files.values():
        text = file.read_text()
        for node_id, address in addresses.items():
            text = re.sub(rf"^{node_id} [^, ]+", f"{node_id} {address}", text, flags=re.M)
        write_private(file, text)


@dataclass
class ReadinessCheck:
    """Says whether the cluster is ready. Each call also takes the next step in forming it."""

    members: Sequence[Member]
    layout: Layout
    is_up: Callable[[], bool]
    _formed: bool = False

    def __call__(self) -> bool:
        if self._formed:
            return self.is_up()
        try:
            with ExitStack() as stack:
                clients = [stack.enter_context(connect(each.url)) for each in self.members]
                self._formed = all(client.ping() for client in clients) and self._step(clients)
        except redis.RedisError:
            return False
        return self._formed

    def _step(self, clients: list[redis.Redis]) -> bool:
        def ask(node: int, *words: object) -> Any:
            return clients[node].execute_command("CLUSTER", *words)  # type: ignore[no-untyped-call]

        shards, whole = self.layout.shards, True
        for node in range(len(clients)):
            known = ask(node, "NODES").splitlines()
            own = next(line for line in known if "myself" in line).split()
            idle = "master" in own[2] and len(own) == 8
            if idle and node < shards:
                ask(node, "ADDSLOTSRANGE", SLOTS * node // shards, SLOTS * (node + 1) // shards - 1)
            if len(known) < len(clients):
                for other in self.members[node + 1 :]:
                    ask(node, "MEET", other.host, other.port, other.bus_port)
            elif idle and node >= shards:
                ask(node, "REPLICATE", ask(node % shards, "MYID"))
            linked = clients[node].info("replication").get("master_link_status", "up") == "up"
            agreed = sum(len(each) - 2 for each in ask(node, "SLOTS")) == len(clients)
            whole &= linked and agreed and "cluster_state:ok" in ask(node, "INFO")
        return whole
