"""Templates: datasets loaded into graphs that are never written again."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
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

    @classmethod
    def from_properties(cls, store: Store, stored: Mapping[str, Any]) -> "Template":
        world, *shared = map(store.server.graph, stored["graphs"])
        return cls(
            id=stored["id"],
            scenario=stored["scenario"],
            dataset=stored["dataset"],
            graph=world,
            shared=dict(zip(stored["shared"], shared, strict=True)),
            digest=stored["digest"],
            about=json.loads(stored["about"]),
        )


def publish(
    store: Store, scenario: str, dataset: str, blueprint: Blueprint, about: Mapping[str, Any]
) -> Template:
    """Make this the template of new sandboxes, building it unless it is there already."""
    template_id = fingerprint([scenario, dataset, blueprint.fingerprint()])[:32]
    chosen = {"id": template_id, "about": json.dumps(about)}
    row = store.registry.write(_PUBLISH, **chosen).first
    if row is None:
        _build(store, template_id, blueprint, scenario=scenario, dataset=dataset)
        row = store.registry.write(_PUBLISH, **chosen).rows[0]
    return Template.from_properties(store, row["template"])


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


def _build(store: Store, template_id: str, blueprint: Blueprint, **labels: str) -> None:
    world = store.namer.fresh("template")
    shared = [store.namer.fresh("template") for _ in blueprint.shared]
    graphs = [graph.name for graph in (world, *shared)]
    blueprint.world.build(world)
    start_log(world)
    for layout, graph in zip(blueprint.shared.values(), shared, strict=True):
        layout.build(graph)
    # Of two processes that build at once the first wins, and the reaper collects the other's.
    template = {"graphs": graphs, "shared": list(blueprint.shared), "digest": digest(world)[0]}
    store.registry.write(_REGISTER, id=template_id, template=template | labels)
