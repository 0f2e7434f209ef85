"""The short schemas of tools/list, which a client may put into every prompt."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema


class _WithoutFieldTitles(GenerateJsonSchema):
    """A generated title only repeats its field's name."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def arguments_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_WithoutFieldTitles)
    for each in (schema, *schema.get("$defs", {}).values()):
        each.pop("title", None)
        # A field that isn't required and has no default says as much.
        for field in each.get("properties", {}).values():
            if field.get("default", 0) is None:
                del field["default"]
    return schema


def outline(schema: dict[str, Any]) -> dict[str, Any]:
    """A result's top-level fields and their types, which hold for a first page too."""

    def types_of(field: dict[str, Any]) -> set[str | None]:
        if "$ref" in field:
            return types_of(schema["$defs"][field["$ref"].rpartition("/")[2]])
        if choices := field.get("anyOf"):
            return {name for choice in choices for name in types_of(choice)}
        return {field.get("type")}

    def typed(field: dict[str, Any]) -> dict[str, Any]:
        if None in (found := types_of(field)):
            return {}
        names = sorted(map(str, found))
        return {"type": names if len(names) > 1 else names[0]}

    fields = {name: typed(field) for name, field in schema["properties"].items()}
    return {"type": "object", "properties": fields}
