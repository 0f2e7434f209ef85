"""Command-line options, made from what an importer declares."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel

from forkyard.kit.importing import InputFile

_TYPES = {"integer": click.INT, "number": click.FLOAT}


def file_options(files: Iterable[InputFile]) -> Iterator[click.Option]:
    existing = click.Path(exists=True, dir_okay=False, path_type=Path)
    for each in files:
        yield click.Option(
            [_flag(each.name)], type=existing, required=each.required, help=each.description
        )


def model_options(model: type[BaseModel]) -> Iterator[click.Option]:
    """An option for each field. One that is left out is None or empty, so the default holds."""
    for name, field in model.model_json_schema()["properties"].items():
        form, default = field.get("anyOf", [field])[0], field.get("default")
        help_text = field.get("description", "")
        if form["type"] == "array":
            help_text += " Repeat it, or separate with commas."
            default = ",".join(default)
        if default:
            help_text += f" The default is {default}."
        if form["type"] == "boolean":
            yield click.Option([_flag(name)], is_flag=True, default=None, help=help_text)
            continue
        yield click.Option(
            [_flag(name)],
            type=click.Choice(form["enum"]) if "enum" in form else _TYPES.get(form["type"]),
            multiple=form["type"] == "array",
            metavar="DATE" if form.get("format") == "date" else None,
            callback=_iso_date if form.get("format") == "date" else None,
            help=help_text,
        )


def given_options(given: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _split(value) if isinstance(value, tuple) else value
        for name, value in given.items()
        if value is not None and value != ()
    }


def _iso_date(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    """GTFS writes dates without hyphens, so people will too."""
    when = click.DateTime(["%Y-%m-%d", "%Y%m%d"])
    return text and str(when.convert(text, option, context).date())


def _split(values: tuple[str, ...]) -> list[str]:
    return [part for value in values for part in value.split(",") if part.strip()]


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
