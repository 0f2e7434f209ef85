"""The catalogue."""

from collections.abc import Callable
from functools import cache
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import BadInput, NotFound
from forkyard.kit.calls import draw
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario
from forkyard.runs.classes.records import ExerciseInfo
from forkyard.runs.records import DatasetInfo, ToolAnswer
from forkyard.sandbox import rates
from forkyard.sandbox.templates import Template
from forkyard.web.endpoint import OpenEndpoint, reply
from forkyard.web.openapi import Mode, operation
from forkyard.web.schemas import PresetInfo, ProcedureInfo, ScenarioInfo, ToolInfo


class Scenarios(OpenEndpoint):
    @operation("list_scenarios", {200: [ScenarioInfo]}, public=True)
    def get(self, request: Request) -> Response:
        """Every scenario, with its datasets, tools, procedures and exercises."""
        templates = self.yard.templates()
        return Response([dump(_describe(scenario, templates)) for scenario in self.yard.catalog])


class Picture(OpenEndpoint):
    @operation("get_picture", {200: ToolAnswer}, public=True)
    def get(self, request: Request, scenario: str, dataset: str) -> Response:
        """What the scenario's picture tool answers for an untouched copy of the dataset."""
        store = self.yard.store
        try:
            chosen = self.yard.catalog[scenario]
            template = self.yard.template(chosen, dataset)
        except BadInput as unknown:
            raise NotFound(unknown.detail, code=unknown.code) from None
        rates.spend(store, "pictures", self.address, store.config.visitors_per_minute)
        return reply(draw(store, chosen, template))


def _describe(scenario: Scenario, templates: list[Template]) -> ScenarioInfo:
    own = [template for template in templates if template.scenario == scenario.id]
    own.sort(key=lambda template: template.dataset != scenario.datasets[0].name)
    return ScenarioInfo(
        id=scenario.id,
        title=scenario.title,
        summary=scenario.summary,
        picture=scenario.picture.name,
        datasets=[DatasetInfo(name=template.dataset, **template.about) for template in own],
        tools=[
            ToolInfo(
                name=tool.name,
                title=tool.title,
                description=tool.description,
                kind=tool.kind,
                input_schema=_json_schema(tool.arguments.model_json_schema, "validation"),
                output_schema=_json_schema(tool.data.model_json_schema, "serialization"),
            )
            for tool in scenario.tools
        ],
        procedures=[
            ProcedureInfo(
                name=procedure.name,
                title=procedure.title,
                description=procedure.description,
                input_schema=_json_schema(procedure.arguments.model_json_schema, "validation"),
                output_schema=_json_schema(procedure.result.model_json_schema, "serialization"),
                presets=[PresetInfo(**vars(preset)) for preset in procedure.presets],
            )
            for procedure in scenario.procedures
        ],
        exercises=list(map(ExerciseInfo.of, scenario.exercises)),
    )


@cache
def _json_schema(describe: Callable[..., dict[str, Any]], mode: Mode) -> dict[str, Any]:
    return describe(mode=mode)
