"""Base models for what goes into a tool, and what comes out."""

import gzip
import json
from pathlib import Path
from typing import Annotated, Any, NoReturn, Self, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from forkyard.errors import BadInput
from forkyard.graph.parameters import check_parameters
from forkyard.kit.validation_errors import in_words

M = TypeVar("M", bound=BaseModel)

FAULTS_SHOWN = 5

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
"""A name or a short phrase that a person types."""


class Data(BaseModel):
    """Output. Its JSON uses aliases, and its schema lists fields with defaults as present."""

    model_config = ConfigDict(
        frozen=True,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )


class Arguments(Data):
    """Input. An unknown field is refused, so that a misspelt one is never ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class NoArguments(Arguments):
    pass


def among(*lists: str) -> dict[str, Any]:
    """As a field's `json_schema_extra`: the picture's lists that a form suggests names from."""
    return {"x-among": list(lists)}


def with_example(**arguments: Any) -> ConfigDict:
    """As a model's `model_config`: arguments that work, for forms, agents and the contract."""
    return ConfigDict(json_schema_extra={"examples": [arguments]})


def read_json(text: str | bytes, what: str) -> Any:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON number")

    try:
        return json.loads(text, parse_constant=refuse)
    except ValueError as error:
        raise BadInput(f"{what} is not valid JSON: {error}.", code="bad_json") from None
    except RecursionError:
        raise BadInput(f"{what} is nested too deeply.", code="bad_json") from None


def parse(model: type[M], value: Any) -> M:
    """Validate JSON from a caller, with no coercion between types."""
    if not isinstance(value, dict):
        raise BadInput("Send a JSON object.")
    check_parameters({"A field's name": list(value)})
    for name, item in value.items():
        check_parameters({name[:100]: item})
    try:
        return model.model_validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        # A misspelt field is the cause of the missing ones, so it must be among those shown.
        found = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        faults = [
            {"field": ".".join(map(str, fault["loc"]))[:100], "detail": in_words(fault)}
            for fault in found[:FAULTS_SHOWN]
        ]
        named = (": ".join(filter(None, fault.values())) for fault in faults)
        raise BadInput(f"{'; '.join(named)}.", errors=faults) from None


def dump(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True)


class PackedModel(BaseModel):
    """A model that is stored as gzipped JSON, such as a dataset's file."""

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(gzip.decompress(path.read_bytes()))

    def packed(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), mtime=0)


def copied(model: type[M], source: object, **others: Any) -> M:
    """A model whose fields are the source's attributes of the same names, except for `others`."""
    same = {name: getattr(source, name) for name in model.model_fields if name not in others}
    return model(**same, **others)
