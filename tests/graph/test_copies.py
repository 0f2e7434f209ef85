import select
import socket
import socketserver
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import psutil
import pytest
import redis

from forkyard.graph.copy_queue import CopyQueue, Priority
from forkyard.graph.errors import GraphBusy, GraphMissing, StatementFailed
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from support.stack import wait_for

TANKS = Statement("test.tanks", "MATCH (t:Tank) RETURN count(t) AS tanks")


def soon(seconds=60):
    return time.monotonic() + seconds


@pytest.fixture
def queue(toy):
    """One that the shared site's copies don't join."""
    return CopyQueue(toy.store.redis, toy.store.config.namespace)


def source_of(toy):
    return toy.services.templates()[0].source(toy.store).graph


def copy_many(copier, source):
    with ThreadPoolExecutor(8) as threads:
        return list(threads.map(lambda _: copier.copy(source, Priority.VISITOR), range(24)))


def test_copies_made_at_once_all_succeed_under_names_of_their_own(toy):
    copies = copy_many(toy.store.copier, source_of(toy))
    assert len({copy.name for copy in copies}) == 24
    assert {copy.read(TANKS).rows[0]["tanks"] for copy in copies} == {3}


def test_copies_still_succeed_by_retrying_while_redis_is_away(toy, tmp_path):
    absent = redis.Redis.from_url(f"unix://{tmp_path}/no.sock")
    copier = replace(toy.store.copier, queue=CopyQueue(absent))
    assert all(copy.exists() for copy in copy_many(copier, source_of(toy)))


def test_visitors_go_before_what_ifs_and_what_ifs_before_refills(queue):
    served = []

    def wait(priority, name):
        with queue.slot(priority, soon()):
            served.append(name)

    arrivals = [
        (Priority.REFILL, "refill"),
        (Priority.WHAT_IF, "first what-if"),
        (Priority.WHAT_IF, "second what-if"),
        (Priority.VISITOR, "visitor"),
    ]
    with ThreadPoolExecutor(4) as threads, queue.slot(Priority.REFILL, soon()):
        for count, arrival in enumerate(arrivals, start=1):
            threads.submit(wait, *arrival)
            wait_for(lambda count=count: queue.waiting() == count)
    assert served == ["visitor", "first what-if", "second what-if", "refill"]


def test_a_copy_that_waits_too_long_is_refused_and_leaves_the_queue(queue):
    with (
        queue.slot(Priority.REFILL, soon()),
        pytest.raises(GraphBusy, match="waiting"),
        queue.slot(Priority.VISITOR, soon(0.1)),
    ):
        pass
    assert queue.waiting() == 0


def test_a_killed_waiter_does_not_block_the_queue(toy, queue):
    toy.store.redis.zadd(f"{toy.store.config.namespace}:copies:queue", {"killed": 0})
    with queue.slot(Priority.REFILL, soon()):
        assert queue.waiting() == 0


def test_a_copy_succeeds_though_the_servers_forked_child_hangs(toy, engines):
    server, frozen = psutil.Process(engines.pid("graph")), []
    source = toy.store.namer.fresh("copy")
    source.write(Statement("test.fill", "UNWIND range(1, 30000) AS id CREATE (:Tank {id: id})"))

    def copy_until_frozen():
        while True:
            copy = toy.store.copier.copy(source, Priority.VISITOR)
            if frozen:
                return copy
            copy.delete()

    with ThreadPoolExecutor(1) as threads:
        copying = threads.submit(copy_until_frozen)
        while not frozen and not copying.done():
            with suppress(psutil.Error):
                for child in server.children():
                    child.suspend()
                    time.sleep(0.2)
                    if "aof-rewrite" in " ".join(child.cmdline()):
                        # So many copies can set one off, and it is given two minutes.
                        child.resume()
                    elif child.status() == psutil.STATUS_STOPPED:
                        frozen.append(child)
    assert copying.result().read(TANKS).rows == [{"tanks": 30000}]
    assert not frozen[0].is_running()


def test_a_graph_with_an_index_is_never_copied(toy):
    with pytest.raises(StatementFailed, match="has an index"):
        toy.store.copier.copy(toy.services.templates()[0].graph, Priority.VISITOR)
    assert toy.graphs("copy") == []


def test_a_write_whose_graph_is_deleted_under_it_finds_it_missing(toy):
    slow = Statement("test.slow", "UNWIND range(1, 1000000) AS n WITH sum(n) AS n CREATE (:Late)")

    def overtaken():
        graph = toy.store.copier.copy(source_of(toy), Priority.VISITOR)
        with ThreadPoolExecutor(1) as threads:
            writing = threads.submit(graph.write, slow)
            time.sleep(0.02)
            graph.delete()
        return writing.exception()

    assert isinstance(wait_for(overtaken), GraphMissing)


def test_reading_a_missing_graph_does_not_create_it(toy):
    graph = toy.store.namer.fresh("copy")
    with pytest.raises(GraphMissing):
        graph.read(TANKS)
    assert not graph.exists()


@contextmanager
def losing_one_copy(url):
    """A relay to the real server, which swallows the first GRAPH.COPY. Gives its URL."""
    upstream, lost = urlsplit(url), []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((upstream.hostname, upstream.port)) as server:
                other = {self.request: server, server: self.request}
                while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                    if b"GRAPH.COPY" in data and not lost:
                        lost.append(data)
                    else:
                        other[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield url.replace(f":{upstream.port}", f":{relay.server_address[1]}")
        finally:
            relay.shutdown()
    assert lost


def test_a_copy_that_is_never_answered_is_made_again(toy, engines):
    with losing_one_copy(engines.config.graph_url) as url:
        source = GraphServer(url, 20).graph(source_of(toy).name)
        assert toy.store.copier.copy(source, Priority.VISITOR).read(TANKS).rows == [{"tanks": 3}]
