"""Writes and loads a backup: a zip of the graphs, MongoDB's documents, bundles and a manifest."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO

from forkyard.backups.atomic_file import draft_of
from forkyard.backups.manifest import DOCUMENTS, FORMAT_VERSION, MANIFEST, Manifest, read_manifest
from forkyard.engines import install
from forkyard.engines.home import Home
from forkyard.engines.scratch_server import scratch_falkordb
from forkyard.errors import Conflict, Refusal, SetupFailed
from forkyard.graph import transfer
from forkyard.graph.errors import GraphFull, StatementFailed
from forkyard.graph.server import Graph, GraphServer
from forkyard.storage import file_holds
from forkyard.storage.files import SUFFIX
from forkyard.storage.store import Store, moment
from forkyard.terminal import report
from forkyard.upkeep import graph_snapshot
from tenants.backup import Collections


def write(store: Store, path: Path) -> Manifest:
    """Write a backup. The file appears only once every graph in it has passed a trial restore."""
    install.falkordb_module(store.config, report)
    try:
        with draft_of(path) as draft, ExitStack() as scratch:

            def new_file() -> IO[bytes]:
                return scratch.enter_context(tempfile.TemporaryFile(dir=path.parent))

            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                _fill(archive, store, new_file)
            manifest = read_manifest(path, draft)
            with zipfile.ZipFile(draft) as archive, _scratch_server(store) as server:
                for graph in _restored_graphs(server, archive, manifest):
                    graph.delete()
    except OSError as error:
        raise SetupFailed(f"Can't write {path}: {error.strerror}.") from error
    except StatementFailed as error:
        raise SetupFailed(
            f"FalkorDB gave no snapshot: {error}. A backup needs PSYNC, REPLCONF and SUBSCRIBE."
        ) from error
    return manifest


def _fill(archive: zipfile.ZipFile, store: Store, new_file: Callable[[], IO[bytes]]) -> None:
    config, collections = store.config, Collections(store.config)
    accounts, documents, bundles = new_file(), 0, list[str]()

    def dump_accounts() -> None:
        nonlocal documents
        accounts.seek(0)
        accounts.truncate()
        documents = collections.dump_accounts(accounts)

    with file_holds.holding_files(store) as check_hold:
        taken = graph_snapshot.take(store, new_file, dump_accounts)
        for name in store.files.names():
            if (content := store.files.read(name)) is not None:
                archive.writestr(f"bundles/{len(bundles)}", content, zipfile.ZIP_STORED)
                bundles.append(name)
        check_hold()
    documents += collections.dump_audit_log(accounts)
    accounts.seek(0)
    with archive.open(DOCUMENTS, "w", force_zip64=True) as entry:
        shutil.copyfileobj(accounts, entry)
    sizes = _add_graphs(archive, store, taken.files)
    manifest = Manifest(
        format=FORMAT_VERSION,
        version=version("forkyard"),
        made_at=moment(taken.at),
        namespace=config.namespace,
        secret_key=config.secret_key,
        graphs=list(sizes),
        sizes=sizes,
        bundles=bundles,
        documents=documents,
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))


def _add_graphs(
    archive: zipfile.ZipFile, store: Store, snapshots: list[IO[bytes]]
) -> dict[str, tuple[int, int]]:
    """Add the graphs in the snapshots, except forks, the pool and other installations' graphs."""
    sizes, pooled = dict[str, tuple[int, int]](), set[str]()
    for file in snapshots:
        source_version = transfer.snapshot_version(file)
        with _scratch_server(store, file) as server:
            file.close()
            pooled.update(graph_snapshot.pooled(store, server))
            for graph in graph_snapshot.lasting_graphs(store, server):
                if graph.name not in pooled:
                    with archive.open(f"graphs/{len(sizes)}", "w", force_zip64=True) as entry:
                        transfer.dump(graph.shard.primary, graph.name, entry, source_version)
                    sizes[graph.name] = graph_snapshot.size_of(graph)
    return sizes


@contextmanager
def _scratch_server(store: Store, snapshot_file: IO[bytes] | None = None) -> Iterator[GraphServer]:
    database = store.registry.shard.primary.options.get("db", 0)
    with scratch_falkordb(store.config, report, snapshot_file) as url:
        yield GraphServer(f"{url}/{database}", query_seconds=600)


def _restored_graphs(
    server: GraphServer, archive: zipfile.ZipFile, manifest: Manifest
) -> Iterator[Graph]:
    entries = {name: archive.getinfo(entry) for entry, name in manifest.graph_entries.items()}
    # The largest goes first, since the server holds it twice for a moment.
    for name, entry in sorted(entries.items(), key=lambda each: -each[1].file_size):
        graph = server.graph(name)
        try:
            with archive.open(entry) as file:
                graph_snapshot.put(graph, manifest.dumped_as.get(name, name), file, entry.file_size)
        except StatementFailed as error:
            raise Refusal(
                f"FalkorDB refused {name}: {error}. It must be no older than the backup's."
            ) from error
        if name in manifest.sizes and graph_snapshot.size_of(graph) != manifest.sizes[name]:
            raise Refusal(f"{name} came back with other nodes or edges than it was saved with.")
        yield graph


def load(store: Store, path: Path, manifest: Manifest) -> int:
    """Restore a backup, and return its number of sandboxes. A failure leaves the installation
    empty.
    """
    collections = Collections(store.config)
    if graph_snapshot.restore_mark(store).exists():
        _erase(store, collections)
    if graph_snapshot.own_graphs(store) or store.files.names() or not collections.is_empty():
        raise Conflict(
            f"{store.config.home} has data already, or its servers do. Restore into an empty "
            "home: set FORKYARD_HOME to a new folder.",
            code="not_empty",
        )
    with (
        _undone_on_failure(store, collections),
        graph_snapshot.marked_as_restoring(store),
        zipfile.ZipFile(path) as archive,
    ):
        with archive.open(DOCUMENTS) as file:
            collections.restore(file)
        for entry, name in manifest.bundle_entries.items():
            store.files.save(name.removesuffix(SUFFIX), archive.read(entry))
        list(_restored_graphs(store.server, archive, manifest))
        sandboxes = graph_snapshot.bring_into_service(store)
        Home(store.config.home).replace_secret("secret_key", manifest.secret_key)
    return sandboxes


@contextmanager
def _undone_on_failure(store: Store, collections: Collections) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        with suppress(Refusal):
            _erase(store, collections)
        if isinstance(error, GraphFull):
            raise SetupFailed(
                "The backup doesn't fit in FalkorDB. Raise FORKYARD_GRAPH_MEGABYTES, or an "
                "outside server's maxmemory."
            ) from error
        raise


def _erase(store: Store, collections: Collections) -> None:
    mark = graph_snapshot.restore_mark(store)
    for name in store.files.names():
        store.files.delete(name)
    for graph in graph_snapshot.own_graphs(store):
        if graph != mark:
            graph.delete()
    collections.erase()
    mark.delete()
