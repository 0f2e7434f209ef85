"""The OpenAPI description. Bodies come from the pydantic models that the views really use."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, Literal, TypeVar

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from forkyard.core.catalog import Catalog
from forkyard.kit.answers import UnknownNameData
from forkyard.kit.models import NoArguments
from forkyard.kit.scenario import Scenario
from forkyard.web.common import problems
from forkyard.web.common.request_token import COOKIE
from forkyard.web.common.schemas import Problem

F = TypeVar("F", bound=Callable[..., Any])
Mode = Literal["validation", "serialization"]
Body = type[BaseModel] | list[type[BaseModel]] | dict[str, Any] | None

_COMPONENTS = "#/components/schemas/"
_models: dict[type[BaseModel], Mode] = {UnknownNameData: "serialization"}

FILE_TYPE = "application/octet-stream"
FILE = {"type": "string", "format": "binary"}

PAGED = [
    OpenApiParameter("offset", int, description="Results to skip."),
    OpenApiParameter("limit", int, description="Results to give: 50 by default, 200 at most."),
]
SEARCHED = [*PAGED, OpenApiParameter("q", str, description="Text to look for.")]
IDEMPOTENT = [
    OpenApiParameter(
        "Idempotency-Key",
        str,
        OpenApiParameter.HEADER,
        description="Repeating a request with the same key gives its first result.",
    )
]


class Form(dict[str, Any]):
    """The schema of a multipart body."""


def operation(
    name: str,
    responses: Mapping[int, Body],
    *,
    body: Body = None,
    parameters: list[OpenApiParameter] | None = None,
    public: bool = False,
    media_type: str = "",
) -> Callable[[F], F]:
    """Describe a view's method. Its docstring is the description.

    A POST that declares no `body` refuses one that has fields.
    """
    described: dict[Any, Any] = {
        (status, media_type or _media_type(model)): _schema(model, "serialization")
        for status, model in responses.items()
    }
    described["default", problems.CONTENT_TYPE] = _schema(Problem, "serialization")
    auth: Any = [{}] if public else [{"bearer": []}, {"cookie": []}]
    describe = extend_schema(
        operation_id=name,
        request=body and {_media_type(body): _schema(body, "validation")},
        responses=described,
        parameters=parameters,
        auth=auth,
    )

    def decorate(method: F) -> F:
        if method.__name__ == "post" and body is None:
            method = _refusing_a_body(method)
        vars(method)["operation_id"] = name
        return describe(method)

    return decorate


def _refusing_a_body(method: Callable[..., Any]) -> Any:
    @wraps(method)
    def post(view: Any, *args: Any, **kwargs: Any) -> Any:
        view.body(NoArguments)
        return method(view, *args, **kwargs)

    return post


def add_components(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the models, and each scenario's under its name: `TransitNetwork`, for one."""
    schemas = _definitions(_models, "")
    for scenario in Catalog.installed():
        schemas |= _definitions(dict(_models_of(scenario)), scenario.id.title().replace("_", ""))
    result["components"] = {
        "schemas": dict(sorted(schemas.items())),
        "securitySchemes": {
            "bearer": {"type": "http", "scheme": "bearer"},
            "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
        },
    }
    return result


def _media_type(body: Body) -> str:
    if isinstance(body, Form):
        return "multipart/form-data"
    return FILE_TYPE if body is FILE else "application/json"


def _schema(body: Body, mode: Mode) -> dict[str, Any] | None:
    if body is None or isinstance(body, dict):
        return body
    if isinstance(body, list):
        return {"type": "array", "items": _schema(body[0], mode)}
    _models[body] = mode
    return {"$ref": _COMPONENTS + body.__name__}


def _models_of(scenario: Scenario) -> Iterator[tuple[type[BaseModel], Mode]]:
    # One mode for all, or a model that is both input and output would get two names.
    for tool in scenario.tools:
        yield from ((tool.arguments, "serialization"), (tool.data, "serialization"))
    for procedure in scenario.procedures:
        yield from ((procedure.arguments, "serialization"), (procedure.result, "serialization"))


def _definitions(models: Mapping[type[BaseModel], Mode], prefix: str) -> dict[str, Any]:
    template = f"{_COMPONENTS}{prefix}{{model}}"
    _, schema = models_json_schema(list(models.items()), ref_template=template)
    return {prefix + name: definition for name, definition in schema["$defs"].items()}
