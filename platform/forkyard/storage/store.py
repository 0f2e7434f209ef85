"""The connections of one installation, and its two fixed graphs."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import redis

from forkyard.errors import SetupFailed
from forkyard.graph.copier import Copier
from forkyard.graph.copy_queue import CopyQueue
from forkyard.graph.fair_lock import FairLocks
from forkyard.graph.fork_holds import ForkHolds
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.names import Namer
from forkyard.graph.one_way import OneWay
from forkyard.graph.server import Graph, GraphServer
from forkyard.graph.statement import Statement
from forkyard.settings.config import Config
from forkyard.storage.files import Files
from forkyard.storage.meter import Meter

FORMAT_VERSION = 2

# Raised before any migration runs, so that an older Forkyard never opens half-migrated data.
_FORMAT = Statement(
    "registry.format",
    """
    MERGE (f:Format)
    SET f.version = CASE WHEN f.version > $version THEN f.version ELSE $version END
    RETURN f.version AS v
    """,
)
_REGISTRY_INDEXES = [
    Index("Grant", "id"),
    Index("Grant", "root"),
    Index("Grant", "key"),
    Index("Grant", "used_at"),
    Index("Grant", "sandbox"),
    Index("Grant", "owner"),
    Index("Grant", "address"),
    Index("Lessons", "owner"),
    Index("Lessons", "address"),
    Index("Block", "key"),
    Index("Budget", "key"),
    Index("Budget", "day"),
    Index("Job", "id"),
    Index("Class", "id"),
    Index("Order", "classroom"),
    Index("Seat", "id"),
    Index("Seat", "classroom"),
    Index("Seat", "code"),
    Index("Seat", "team"),
    Index("Seat", "team_of"),
    Index("Holder", "seat"),
    Index("Holder", "owner"),
    Index("Sandbox", "id"),
    Index("Sandbox", "classroom"),
    Index("Sandbox", "owner"),
    Index("Sandbox", "address"),
    Index("Sandbox", "expires_at"),
    Index("Sandbox", "template"),
    Index("Spare", "template"),
    Index("Template", "id"),
]


@dataclass(frozen=True)
class Store:
    config: Config
    server: GraphServer
    redis: redis.Redis
    namer: Namer
    copier: Copier
    registry: Graph
    """Grants, templates, the pool, seats, and which graph each sandbox is."""
    journal: Graph
    """Runs, steps and decisions: beside the sandboxes, so that forks don't copy them."""
    files: Files

    @cached_property
    def fair_locks(self) -> FairLocks:
        return FairLocks(self.redis, self.one_way)

    @cached_property
    def one_way(self) -> OneWay:
        return OneWay(self.redis)

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.redis, self.config.namespace)

    @classmethod
    def connect(cls, config: Config) -> "Store":
        client = redis.Redis.from_url(
            config.redis_url,
            decode_responses=True,
            max_connections=1024,
            socket_connect_timeout=1,
            socket_timeout=5,
        )
        queue = CopyQueue(client)
        server = GraphServer(config.graph_url, config.query_seconds)
        forks = GraphServer(config.forks_url, config.query_seconds) if config.forks_url else None
        namer = Namer(server, config.namespace, forks)
        copier = Copier(namer, queue, config.copy_wait_seconds, ForkHolds(client))
        registry, journal = namer.fixed("registry"), namer.fixed("journal")
        return cls(config, server, client, namer, copier, registry, journal, Files(config))

    def prepare(self) -> None:
        stored = self.registry.write(_FORMAT, version=FORMAT_VERSION).rows[0]["v"]
        if stored > FORMAT_VERSION:
            raise SetupFailed(
                f"The data is in format {stored}, from a newer Forkyard; "
                f"this one reads up to {FORMAT_VERSION}."
            )
        ensure_indexes(self.registry, _REGISTRY_INDEXES)
        ensure_indexes(self.journal, [Index("Shelf", key) for key in ("sandbox", "until", "order")])


def new_id() -> str:
    return secrets.token_hex(12)


def is_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{24}", text) is not None


def hashed(*parts: str) -> str:
    """A short hash of free text, which is safe to use as an indexed key."""
    text = "".join(f"{len(part)}:{part}" for part in parts)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def moment(at: int) -> datetime:
    return datetime.fromtimestamp(at / 1000, UTC)


def milliseconds(when: datetime) -> int:
    return round(when.timestamp() * 1000)
