"""Keeps a cluster's node from starting on a file that it wrote as a replica.

A replica takes each copy of a graph into memory, but leaves it out of its append-only file. A
start then replays writes to graphs that aren't there, and crashes or loses them.
"""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import redis

from forkyard.engines.cluster import Member
from forkyard.engines.redis_server import connect
from forkyard.errors import SetupFailed

FAILOVER_SECONDS = 20


@dataclass
class ReplicaFile:
    member: Member
    members: Sequence[Member]
    _rewrites_before: int | None = None

    def drop_if_incomplete(self) -> None:
        """Call this before a start. An empty replica gets a full sync before it can be promoted."""
        self._rewrites_before = None
        if not self._is_replica():
            if not self._mark.exists():
                return
            self._wait_to_be_replaced()
        with suppress(FileNotFoundError):
            shutil.rmtree(self.member.folder / "appendonlydir")

    def complete_if_promoted(self) -> None:
        """Rewrite the file once the node is a primary. Call this regularly while the node runs."""
        if self._is_replica():
            self._rewrites_before = None
            if not self._mark.exists():
                self._mark.touch()
        elif self._mark.exists():
            with suppress(redis.RedisError), connect(self.member.url) as client:
                self._rewrite(client)

    def _rewrite(self, client: redis.Redis) -> None:
        disk = client.info("persistence")
        if disk["aof_rewrite_in_progress"] or disk["aof_rewrite_scheduled"]:
            return
        rewritten = self._rewrites_before not in (None, disk["aof_rewrites"])
        if rewritten and disk["aof_last_bgrewrite_status"] == "ok":
            self._mark.unlink()
        else:
            self._rewrites_before = disk["aof_rewrites"]
            client.bgrewriteaof()

    def _wait_to_be_replaced(self) -> None:
        deadline, (node_id, *_) = time.monotonic() + FAILOVER_SECONDS, self._own_line()
        while not any(
            words[0] == node_id and not _has_slots(words)
            for each in self.members
            for words in _nodes_known_to(each)
        ):
            if time.monotonic() > deadline:
                raise SetupFailed(
                    f"The FalkorDB node in {self.member.folder} stopped just after a failover, "
                    "before it had saved its graphs, and no replica could take over. Restore a "
                    f"backup. To try its incomplete file instead, delete {self._mark}."
                )
            time.sleep(0.2)

    def _is_replica(self) -> bool:
        return "myself,slave" in self._own_line()

    def _own_line(self) -> list[str]:
        known = _nodes_known_to(self.member)
        return next((words for words in known if words[2].startswith("myself")), [])

    @property
    def _mark(self) -> Path:
        return self.member.folder / "incomplete"


def _nodes_known_to(member: Member) -> list[list[str]]:
    with suppress(FileNotFoundError):
        lines = (member.folder / "nodes.conf").read_text().splitlines()
        return [words for line in lines if len(words := line.split()) >= 8]
    return []


def _has_slots(words: list[str]) -> bool:
    return len(words) > 8
