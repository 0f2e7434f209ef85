"""The installed scenarios, with their statements, pictures and studies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.classes.records import ExerciseInfo
from forkyard.errors import BadInput, NotFound
from forkyard.kit.models import copied
from forkyard.kit.oracle import Study
from forkyard.kit.scenario import Scenario
from forkyard.runs.records import ToolAnswer
from forkyard.runs.tool_execution import picture_of, studies
from forkyard.sandboxes.records import DatasetInfo, PresetInfo
from forkyard.storage import rates
from forkyard.web.common import schemas
from forkyard.web.common.endpoint import OpenEndpoint, reply
from forkyard.web.common.openapi import Mode, operation
from forkyard.worlds.templates import Template


class Scenarios(OpenEndpoint):
    @operation("list_scenarios", {200: [schemas.ScenarioInfo]}, public=True)
    def get(self, request: Request) -> Response:
        """Every scenario, with its datasets, tools, procedures and exercises."""
        templates, most = self.services.templates(self.known_owner), self.store.config.upload_bytes
        return Response([_describe(each, templates, most) for each in self.services.catalog])


class Statements(OpenEndpoint):
    @operation("list_statements", {200: [schemas.StatementInfo]}, public=True)
    def get(self, request: Request, scenario: str) -> Response:
        """All the Cypher that the scenario can run."""
        with _unknown_as_not_found():
            statements = self.services.catalog[scenario].statements
        return Response([schemas.StatementInfo(**vars(each)) for each in statements])


class DatasetEndpoint(OpenEndpoint):
    def find_dataset(self, scenario: str, dataset: str) -> Template:
        services = self.services
        with _unknown_as_not_found():
            template = services.template(services.catalog[scenario], dataset, self.known_owner)
        rates.spend(self.store, "pictures", self.address, self.store.config.visitors_per_minute)
        return template


class Picture(DatasetEndpoint):
    @operation("get_picture", {200: ToolAnswer}, public=True)
    def get(self, request: Request, scenario: str, dataset: str) -> Response:
        """What the scenario's picture tool answers for an untouched copy of the dataset."""
        return reply(picture_of(self.services, self.find_dataset(scenario, dataset)))


class Studies(DatasetEndpoint):
    @operation("list_studies", {200: [Study]}, public=True)
    def get(self, request: Request, scenario: str, dataset: str) -> Response:
        """Tables that set the scenario's model against reality, or against the best possible."""
        return Response(studies(self.services, self.find_dataset(scenario, dataset)))


@contextmanager
def _unknown_as_not_found() -> Iterator[None]:
    try:
        yield
    except BadInput as unknown:
        raise NotFound(unknown.detail, code=unknown.code) from None


def _describe(
    scenario: Scenario, templates: list[Template], upload_bytes: int
) -> schemas.ScenarioInfo:
    importer = scenario.importer and schemas.ImporterInfo(
        files=list(scenario.importer.files),
        options_schema=_json_schema(scenario.importer.options.model_json_schema, "validation"),
        most_bytes=upload_bytes,
        previews=scenario.importer.preview is not None,
    )
    own = [template for template in templates if template.scenario == scenario.id]
    places = {dataset.name: place for place, dataset in enumerate(scenario.datasets)}
    own.sort(key=lambda template: places.get(template.dataset, len(places)))
    return copied(
        schemas.ScenarioInfo,
        scenario,
        picture=scenario.picture.name,
        datasets=list(map(DatasetInfo.of, own)),
        tools=[
            copied(
                schemas.ToolInfo,
                tool,
                input_schema=_json_schema(tool.arguments.model_json_schema, "validation"),
                output_schema=_json_schema(tool.data.model_json_schema, "serialization"),
            )
            for tool in scenario.tools
        ],
        procedures=[
            copied(
                schemas.ProcedureInfo,
                procedure,
                input_schema=_json_schema(procedure.arguments.model_json_schema, "validation"),
                output_schema=_json_schema(procedure.result.model_json_schema, "serialization"),
                presets=[PresetInfo(**vars(preset)) for preset in procedure.presets],
            )
            for procedure in scenario.procedures
        ],
        exercises=list(map(ExerciseInfo.of, scenario.exercises)),
        importer=importer,
        provable=scenario.oracle is not None,
        remembers=scenario.memory is not None,
        mapped=scenario.features is not None,
    )


@cache
def _json_schema(describe: Callable[..., dict[str, Any]], mode: Mode) -> dict[str, Any]:
    return describe(mode=mode)
