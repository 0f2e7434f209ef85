"""Forks: temporary copies of a template, or of another fork.

A small graph's fork is restored from an image (a dump) that this process caches. An image gives no
answer without FalkorDB. A fork's `holder` is the id of the run that uses it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from forkyard.graph import images
from forkyard.graph.copy_queue import Priority
from forkyard.graph.images import MAX_IMAGE_BYTES, Image
from forkyard.graph.server import Graph
from forkyard.recent import Recent
from forkyard.storage.store import Store
from forkyard.worlds.log import LogSize
from forkyard.worlds.sources import Source
from forkyard.worlds.templates import Template

IMAGES_KEPT = 32


class Forked(NamedTuple):
    graph: Graph
    command: Literal["RESTORE", "GRAPH.COPY"]
    """The command that made the fork."""


class CachedImage(NamedTuple):
    image: Image
    log: LogSize


_cache = Recent[CachedImage](IMAGES_KEPT)
_making = WeakValueDictionary[str, threading.Lock]()


@contextmanager
def of_template(
    store: Store, template: Template, holder: str = "", graph: Graph | None = None
) -> Iterator[Forked]:
    """A fork of the template's world, or of one of its shared graphs."""
    source = template.source(store, graph)
    if image := image_of(store, source, Priority.WHAT_IF):
        with of_image(store, image, holder) as forked:
            yield forked
    else:
        fork = store.copier.copy(source.graph, Priority.WHAT_IF, source.indexes, "fork", holder)
        with store.copier.deleted_after(fork):
            yield Forked(fork, "GRAPH.COPY")


def image_of(store: Store, source: Source, priority: Priority) -> Image | None:
    """The image of a template's graph, with its indexes. None if it is too large to have one."""
    if source.dump_bytes > MAX_IMAGE_BYTES:
        return None
    # Of many threads that need it at once, one makes it.
    with _making.setdefault(source.graph.name, threading.Lock()):
        if (cached := cached_image(source.graph)) is None:
            copy = store.copier.copy(source.graph, priority, source.indexes, "fork")
            with store.copier.deleted_after(copy):
                cached = cache_image(source.graph, copy, LogSize(0, 0))
    return cached.image


@contextmanager
def of_fork(store: Store, fork: Graph, holder: str = "") -> Iterator[Forked]:
    """A fork of a fork. Nothing else may be using the original."""
    with store.copier.scratch(holder, fork, same_server=True) as graph:
        images.duplicate(fork, graph)
        yield Forked(graph, "RESTORE")


@contextmanager
def of_image(store: Store, image: Image, holder: str = "") -> Iterator[Forked]:
    with store.copier.scratch(holder, store.server.graph(image.name)) as graph:
        image.restore_as(graph)
        yield Forked(graph, "RESTORE")


def cached_image(graph: Graph) -> CachedImage | None:
    return _cache.get(graph.name)


def cache_image(original: Graph, copy: Graph, log: LogSize) -> CachedImage:
    """Cache an image of `copy`, and delete `copy`, since the image is restored under its name."""
    cached = CachedImage(Image.of(copy), log)
    copy.delete()
    _cache.put(original.name, cached)
    return cached
