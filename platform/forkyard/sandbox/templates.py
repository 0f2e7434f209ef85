"""Templates: datasets loaded into graphs that are never written again.

A graph can be copied only under its own hash tag, so each shard has a build of each template.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.sandbox.blueprint import Blueprint
from forkyard.sandbox.digest import digest, fingerprint
from forkyard.sandbox.log import start_log
from forkyard.sandbox.store import Store

_REGISTER = Statement(
    "templates.register", "MERGE (t:Template {id: $id}) ON CREATE SET t += $template"
)
_EXTEND = Statement(
    "templates.extend",
    "MATCH (t:Template {id: $id}) WITH t WHERE t.graphs = $known SET t.graphs = $known + $built",
)
_PUBLISH = Statement(
    "templates.publish",
    """
    MATCH (chosen:Template {id: $id})
    MATCH (t:Template {scenario: chosen.scenario, dataset: chosen.dataset})
    SET t.current = t.id = $id, chosen.about = $about
    RETURN properties(chosen) AS template
    """,
)
_CURRENT = Statement(
    "templates.current",
    "MATCH (t:Template {current: true}) RETURN properties(t) AS template ORDER BY t.dataset",
)
_FIND = Statement("templates.find", "MATCH (t:Template {id: $id}) RETURN properties(t) AS template")
_FORGET_UNUSED = Statement(
    "templates.forget_unused",
    """
    MATCH (t:Template {current: false})
    OPTIONAL MATCH (s:Sandbox {template: t.id})
    WITH t, count(s) AS users WHERE users = 0
    OPTIONAL MATCH (c:Class) WHERE t.id IN c.templates
    WITH t, count(c) AS classes WHERE classes = 0
    DELETE t
    """,
)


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
        )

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

    def beside(self, graph: Graph | None) -> "Template":
        """The build on a graph's shard."""
        if graph is None or len(self.builds) < 2:
            return self
        return self.by_shard().get(graph.shard.tag, self)


def publish(
    store: Store, scenario: str, dataset: str, blueprint: Blueprint, about: Mapping[str, Any]
) -> Template:
    """Make this the template of new sandboxes, building it unless it is there already."""
    template_id = fingerprint([scenario, dataset, blueprint.fingerprint()])[:32]
    chosen = {"id": template_id, "about": json.dumps(about)}
    if find(store, template_id) is None:
        graphs = _build(store, blueprint, store.server.shards()[0].tag)
        # Of two processes that build at once the first wins, and the reaper collects the other's.
        made = {"graphs": graphs, "shared": list(blueprint.shared), "scenario": scenario}
        made |= {"dataset": dataset, "digest": digest(store.server.graph(graphs[0]))[0]}
        store.registry.write(_REGISTER, id=template_id, template=made)
    while True:
        stored = store.registry.write(_PUBLISH, **chosen).rows[0]["template"]
        template = Template.from_properties(store, stored)
        lacking = {shard.tag for shard in store.server.shards()} - template.by_shard().keys()
        if not lacking:
            return template
        built = _build(store, blueprint, min(lacking))
        store.registry.write(_EXTEND, id=template_id, known=stored["graphs"], built=built)


def current_templates(store: Store) -> list[Template]:
    rows = store.registry.read(_CURRENT).rows
    return [Template.from_properties(store, row["template"]) for row in rows]


def find(store: Store, template_id: str) -> Template | None:
    """A template by its id, even one that has been replaced."""
    row = store.registry.read(_FIND, id=template_id).first
    return Template.from_properties(store, row["template"]) if row else None


def forget_unused(store: Store) -> None:
    """Drop replaced templates that no sandbox or class refers to. Their graphs become strays."""
    store.registry.write(_FORGET_UNUSED)


def _build(store: Store, blueprint: Blueprint, tag: str) -> list[str]:
    world = store.namer.fresh("template", tag=tag)
    shared = [store.namer.fresh("template", tag=tag) for _ in blueprint.shared]
    blueprint.world.build(world)
    start_log(world)
    for layout, graph in zip(blueprint.shared.values(), shared, strict=True):
        layout.build(graph)
    return [graph.name for graph in (world, *shared)]
