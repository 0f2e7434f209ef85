"""Templates: datasets loaded into graphs that are never written again.

In a cluster, a graph can be copied only within its shard, so each shard has its own build.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from forkyard.errors import Conflict
from forkyard.graph.copy_queue import Priority
from forkyard.graph.errors import GraphDown, GraphFull, GraphMissing
from forkyard.graph.images import MAX_IMAGE_BYTES
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.storage import file_holds
from forkyard.storage.store import Store
from forkyard.worlds import sources
from forkyard.worlds.blueprint import Blueprint
from forkyard.worlds.digest import digest, fingerprint
from forkyard.worlds.log import start_log
from forkyard.worlds.sources import Source

NEVER_PUBLISHED_SECONDS = 3600

_REGISTER = Statement(
    "templates.register",
    "MERGE (t:Template {id: $id}) ON CREATE SET t += $template, t.built_at = timestamp()",
)
_EXTEND = Statement(
    "templates.extend",
    "MATCH (t:Template {id: $id}) WITH t WHERE t.graphs = $known SET t.graphs = $known + $built",
)
# `$instead_of` is the template that the caller saw under this name, or null to take it regardless.
_PUBLISH = Statement(
    "templates.publish",
    """
    MATCH (chosen:Template {id: $id})
    OPTIONAL MATCH (rival:Template {scenario: chosen.scenario, dataset: chosen.dataset})
    WHERE rival.current AND rival.id <> $instead_of
    WITH chosen, count(rival) AS rivals WHERE rivals = 0
    MATCH (t:Template {scenario: chosen.scenario, dataset: chosen.dataset})
    WITH chosen, t,
      t.id <> $id AND t.origin IS NOT NULL AND coalesce(t.current OR t.replaced, false) AS replaced
    SET t.replaced = replaced, t.current = t.id = $id,
        chosen.about = $about, chosen.origin = $origin
    RETURN properties(chosen) AS template
    """,
)
_AMEND = Statement(
    "templates.amend",
    """
    MATCH (t:Template {id: $id})
    SET t.origin = $origin, t.current = t.current AND $offered, t.replaced = t.replaced AND $offered
    """,
)
_REPLACED = Statement(
    "templates.replaced", "MATCH (t:Template {replaced: true}) RETURN properties(t) AS template"
)
_KEEP_REPLACED = Statement(
    "templates.keep_replaced",
    """
    MATCH (t:Template {current: false}) WHERE t.origin IS NOT NULL AND t.replaced IS NULL
    MATCH (:Template {current: true, scenario: t.scenario, dataset: t.dataset})
    WITH t WHERE NOT t.origin CONTAINS '"owner": "nobody"'
    SET t.replaced = true
    """,
)
_USERS = Statement(
    "templates.users",
    """
    OPTIONAL MATCH (s:Sandbox {template: $id}) WITH count(s) AS sandboxes
    OPTIONAL MATCH (c:Class) WHERE $id IN c.templates
    RETURN sandboxes, count(c) AS classes
    """,
)
_CURRENT = Statement(
    "templates.current",
    "MATCH (t:Template {current: true}) RETURN properties(t) AS template ORDER BY t.dataset",
)
_IMPORTED = Statement(
    "templates.imported",
    "MATCH (t:Template) WHERE t.origin IS NOT NULL RETURN properties(t) AS template",
)
_ALL = Statement("templates.all", "MATCH (t:Template) RETURN properties(t) AS template")
_FIND = Statement("templates.find", "MATCH (t:Template {id: $id}) RETURN properties(t) AS template")
_FORGET_UNUSED = Statement(
    "templates.forget_unused",
    """
    MATCH (t:Template)
    WHERE NOT coalesce(t.current, t.built_at > timestamp() - $never_published_ms)
      AND NOT coalesce(t.replaced, false)
    OPTIONAL MATCH (s:Sandbox {template: t.id})
    WITH t, count(s) AS users WHERE users = 0
    OPTIONAL MATCH (c:Class) WHERE t.id IN c.templates
    WITH t, count(c) AS classes WHERE classes = 0
    DELETE t
    """,
)


class NameTaken(Conflict):
    code = "name_taken"


@dataclass(frozen=True)
class Origin:
    """Where an imported dataset came from, and who may have copies of it."""

    file: str
    owner: str | None
    """None if the operator imported it."""
    public: bool
    imported_at: int
    report: Mapping[str, Any]

    def stored(self) -> str:
        return json.dumps(vars(self))


@dataclass(frozen=True)
class Template:
    id: str
    """A hash of the content, the same on every installation."""
    scenario: str
    dataset: str
    graph: Graph
    shared: Mapping[str, Graph]
    digest: str
    about: Mapping[str, Any]
    builds: tuple[tuple[Graph, ...], ...] = ()
    """The world and the shared graphs of every build. `graph` and `shared` are one of these."""
    origin: Origin | None = None
    """None for a bundled dataset."""
    known_sources: Mapping[str, Source] = field(default_factory=dict, compare=False)

    @classmethod
    def from_properties(cls, store: Store, stored: Mapping[str, Any]) -> "Template":
        graphs, size = tuple(map(store.server.graph, stored["graphs"])), 1 + len(stored["shared"])
        return cls(
            id=stored["id"],
            scenario=stored["scenario"],
            dataset=stored["dataset"],
            graph=graphs[0],
            shared=dict(zip(stored["shared"], graphs[1:size], strict=True)),
            digest=stored["digest"],
            about=json.loads(stored["about"]),
            builds=tuple(graphs[start : start + size] for start in range(0, len(graphs), size)),
            origin=Origin(**json.loads(stored["origin"])) if "origin" in stored else None,
            known_sources=sources.from_stored(store, stored.get("sources", ())),
        )

    def source(self, store: Store, graph: Graph | None = None) -> Source:
        """The index-free graph from which its world, or one of its shared graphs, is copied."""
        return sources.ensure(store, self.id, graph or self.graph, self.known_sources)

    def copy(self, store: Store, priority: Priority) -> Graph:
        """A new copy of the world. Register it or delete it, or the reaper deletes it."""
        source = self.source(store)
        return store.copier.copy(source.graph, priority, source.indexes)

    @property
    def large_bytes(self) -> int:
        """The size of its world's dump, if that is too large to have an image. Otherwise 0."""
        source = self.known_sources.get(self.graph.name)
        return source.dump_bytes if source and source.dump_bytes > MAX_IMAGE_BYTES else 0

    def is_open_to(self, owner: str | None) -> bool:
        return self.origin is None or self.origin.public or self.origin.owner == owner

    @property
    def shard(self) -> str:
        return self.graph.shard.tag

    def by_shard(self) -> dict[str, "Template"]:
        """One build for each shard that has any."""
        found: dict[str, Template] = {}
        for world, *shared in self.builds:
            build = replace(self, graph=world, shared=dict(zip(self.shared, shared, strict=True)))
            found.setdefault(build.shard, build)
        return found or {self.shard: self}

    def on_shard_of(self, graph: Graph | None) -> "Template":
        """The build that is on the same shard as the graph."""
        if graph is None or len(self.builds) < 2:
            return self
        return self.by_shard().get(graph.shard.tag, self)


def identify(scenario: str, dataset: str, blueprint: Blueprint) -> str:
    return fingerprint([scenario, dataset, blueprint.fingerprint()])[:32]


def ensure(
    store: Store, scenario: str, dataset: str, blueprint: Blueprint, about: Mapping[str, Any]
) -> Template:
    """Build the template on every shard that lacks it. Unless published or used, it is dropped."""
    template_id, shards = identify(scenario, dataset, blueprint), store.server.shards()
    while True:
        # Of two processes that build at once the first wins, and the reaper collects the other's.
        if (row := store.registry.read(_FIND, id=template_id).first) is None:
            graphs = _build(store, blueprint, shards[0].tag)
            made = {"graphs": graphs, "shared": list(blueprint.shared), "scenario": scenario}
            made |= {"dataset": dataset, "digest": digest(store.server.graph(graphs[0]))[0]}
            made |= {"about": json.dumps(about)}
            store.registry.write(_REGISTER, id=template_id, template=made)
            continue
        template = Template.from_properties(store, row["template"])
        if not (lacking := {shard.tag for shard in shards} - template.by_shard().keys()):
            _ensure_sources(store, template)
            return template
        built = _build(store, blueprint, min(lacking))
        store.registry.write(_EXTEND, id=template_id, known=row["template"]["graphs"], built=built)


def publish(
    store: Store,
    scenario: str,
    dataset: str,
    blueprint: Blueprint,
    about: Mapping[str, Any],
    origin: Origin | None = None,
    instead_of: str | None = None,
) -> Template:
    """Make this the template of new sandboxes, and build it if needed.

    `instead_of` is the id of the template that now has this name, or blank if none does. If another
    has taken the name meanwhile, this raises NameTaken.
    """
    template = ensure(store, scenario, dataset, blueprint, about)
    said = {"about": json.dumps(about), "origin": origin and origin.stored()}
    row = store.registry.write(_PUBLISH, id=template.id, instead_of=instead_of, **said).first
    if row is None:
        raise NameTaken(f"Another dataset has just been named “{dataset}”.")
    return Template.from_properties(store, row["template"])


def update_origin(
    store: Store, template: Template, origin: Origin, *, offered: bool = True
) -> None:
    """Change an imported template's origin. Sandboxes and classes keep one that isn't offered."""
    store.registry.write(_AMEND, id=template.id, origin=origin.stored(), offered=offered)


def imported(store: Store) -> list[Template]:
    """Every imported template, including replaced and removed ones."""
    return _read(store, _IMPORTED)


def replaced(store: Store) -> list[Template]:
    """Earlier versions of imported datasets, which stay until they are deleted."""
    return _read(store, _REPLACED)


def keep_replaced(store: Store) -> None:
    """Mark format 1's earlier versions, which it kept only while they were in use."""
    store.registry.write(_KEEP_REPLACED)


def users(store: Store, template_id: str) -> dict[str, int]:
    """How many `sandboxes` and `classes` use the template."""
    return store.registry.read(_USERS, id=template_id).rows[0]


def current_templates(store: Store) -> list[Template]:
    return _read(store, _CURRENT)


def find(store: Store, template_id: str) -> Template | None:
    """A template by its id, even one that has been replaced."""
    return next(iter(_read(store, _FIND, id=template_id)), None)


def forget_unused(store: Store) -> None:
    """Drop templates that are not offered, kept or used. The reaper then deletes their graphs."""
    store.registry.write(_FORGET_UNUSED, never_published_ms=NEVER_PUBLISHED_SECONDS * 1000)


def ensure_sources(store: Store) -> None:
    """Make missing sources. Format 1 has none, and a restore may have put them on other shards."""
    for template in _read(store, _ALL):
        _ensure_sources(store, template)


def _read(store: Store, statement: Statement, **parameters: str) -> list[Template]:
    rows = store.registry.read(statement, **parameters).rows
    return [Template.from_properties(store, row["template"]) for row in rows]


def _ensure_sources(store: Store, template: Template) -> None:
    """This is done before use, since it briefly takes the indexes off the template's graph."""
    for build in template.by_shard().values():
        with suppress(GraphDown, GraphFull, GraphMissing):
            build.source(store)


def _build(store: Store, blueprint: Blueprint, tag: str) -> list[str]:
    world = store.namer.fresh("template", tag=tag)
    shared = [store.namer.fresh("template", tag=tag) for _ in blueprint.shared]
    names = [graph.name for graph in (world, *shared)]
    try:
        blueprint.world.build(world)
        start_log(world)
        for layout, graph in zip(blueprint.shared.values(), shared, strict=True):
            layout.build(graph)
    except BaseException:
        file_holds.release(store, graphs=names)
        raise
    return names
