"""`dataset`: the operator's own datasets, which every visitor is offered."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from forkyard.cli.importer_options import file_options, given_options, model_options
from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.core.catalog import Catalog
from forkyard.core.services import Services
from forkyard.datasets import library, versions
from forkyard.datasets.library import DatasetRecord
from forkyard.errors import BadInput, NotFound
from forkyard.kit.importing import Source
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario, no_such
from forkyard.terminal import report
from forkyard.worlds.templates import Template
from workers.wiring import build_services

REPEAT_SECONDS = 2

replace_option = click.option(
    "--replace",
    is_flag=True,
    help="Take the place of the dataset of this name, and keep that as an earlier version.",
)


class _Progress:
    """A line for each stage, and another now and then while it lasts."""

    def __init__(self) -> None:
        self._stage, self._at = "", 0.0

    def __call__(self, stage: str, done: float) -> None:
        if stage != self._stage or time.monotonic() - self._at > REPEAT_SECONDS:
            self._stage, self._at = stage, time.monotonic()
            report(f"{done:4.0%} {stage}")


class _ByScenario(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [scenario.id for scenario in Catalog.installed() if scenario.importer]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return _import_command(Catalog.installed()[cmd_name])


@click.group()
def dataset() -> None:
    """Datasets beyond the bundled ones. See docs/datasets.md."""


@dataset.group("import", cls=_ByScenario)
def import_() -> None:
    """Make a dataset from your own files, and offer it to every visitor."""


def _import_command(scenario: Scenario) -> click.Command:
    importer = library.importer_of(scenario)

    @click.command(
        scenario.id,
        help=f"Import a dataset for {scenario.id}, under the name NAME.",
        params=[*file_options(importer.files), *model_options(importer.options)],
    )
    @click.argument("name")
    @replace_option
    @json_option
    def command(name: str, replace: bool, as_json: bool, **given: Any) -> None:
        files = {each.name: given.pop(each.name) for each in importer.files}
        files = {field: path for field, path in files.items() if path}
        _import(scenario, name, files, given_options(given), replace, as_json)

    return command


@dataset.command()
@click.argument("source")
@click.option("--bbox", metavar="WEST,SOUTH,EAST,NORTH", help="The area, in degrees, for osm.")
@click.option("--name", metavar="NAME", help="By default, it is named after the source.")
@click.option("--mirror", metavar="URL", help="Download from here, in place of the publishers.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Leave the downloads in this folder.",
)
@replace_option
@json_option
def fetch(
    source: str,
    bbox: str | None,
    name: str | None,
    mirror: str | None,
    keep: Path | None,
    replace: bool,
    as_json: bool,
) -> None:
    """Download a publisher's files, such as those of nyc, lajpat-nagar or osm, and import them."""
    scenario, download = _source(source, bbox)
    if name:
        library.check_name(scenario, name)
    with TemporaryDirectory(prefix="forkyard-") as scratch:
        folder = keep or Path(scratch)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            fetched = download(folder, mirror and mirror.rstrip("/"), _Progress())
        except OSError as error:
            raise BadInput(f"The downloads can't be saved: {error}.") from None
        name = name or fetched.name or f"{source}-measured"
        _import(scenario, name, fetched.files, dict(fetched.options), replace, as_json)


def _source(source: str, bbox: str | None) -> tuple[Scenario, Source]:
    importers = [(each, each.importer) for each in Catalog.installed() if each.importer]
    fixed = {key: (each, it) for each, has in importers for key, it in has.sources.items()}
    areas = {key: (each, it) for each, has in importers for key, it in has.area_sources.items()}
    if source in areas:
        if bbox is None:
            raise BadInput(f"{source} needs an area: --bbox WEST,SOUTH,EAST,NORTH, in degrees.")
        scenario, download = areas[source]
        return scenario, partial(download, bbox)
    if source not in fixed:
        raise BadInput(no_such("source", source, [*fixed, *areas]), code="unknown_source")
    if bbox is not None:
        raise BadInput(f"{source} has its own area. --bbox goes with: {', '.join(areas)}.")
    return fixed[source]


def _import(
    scenario: Scenario,
    name: str,
    files: Mapping[str, Path],
    options: dict[str, Any],
    replace: bool,
    as_json: bool,
) -> None:
    library.check_request(scenario, name, files, options)
    with running(workers=False) as config:
        template = library.import_dataset(
            build_services(config),
            scenario,
            name,
            files,
            options,
            owner=None,
            replacing=replace,
            progress=_Progress(),
        )
    record = library.describe(template)
    if as_json:
        print_json(record.figures | dump(record))
        return
    click.echo(f"{_line(record)}\n{record.notice}")
    for note in record.notes:
        click.echo(f"  {note.kind}: {note.text}")
    report(f"Try it: play {scenario.id} --dataset {name}")


@dataset.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Every dataset on offer, private ones too, and the earlier versions that are kept."""
    with running(workers=False) as config:
        services = build_services(config)
        records = list(map(library.describe, library.listed(services, None, all_owners=True)))
        kept = library.earlier_versions(services, None, all_owners=True)
        earlier = [versions.describe(services, each) for each in kept]
    if as_json:
        print_json({"datasets": list(map(dump, records)), "versions": list(map(dump, earlier))})
        return
    click.echo("\n".join(map(_line, records)))
    for each in earlier:
        click.echo(
            f"{each.scenario} {each.name} (earlier version {each.id[:8]}): imported "
            f"{each.imported_at:%Y-%m-%d %H:%M} UTC, sandboxes {each.sandboxes:,}, "
            f"classes {each.classes:,}"
        )


@dataset.command()
@click.argument("scenario")
@click.argument("name")
@click.option("--version", metavar="ID", help="Only this earlier version, as `list` shows it.")
@json_option
def remove(scenario: str, name: str, version: str | None, as_json: bool) -> None:
    """Delete an imported dataset with its earlier versions.

    Sandboxes and classes that have one keep it. Once none does, its exports can't be imported.
    """
    scenario = Catalog.installed()[scenario].id
    with running(workers=False) as config:
        services = build_services(config)
        if version is None:
            library.remove(services, library.find(services, scenario, name, None, all_owners=True))
        else:
            versions.delete(services, _earlier_version(services, scenario, name, version))
    if as_json:
        print_json({"scenario": scenario, "name": name, "removed": True})
        return
    click.echo(f"Removed {name}." if version is None else f"Removed version {version} of {name}.")
    report("Once no sandbox or class has it, exports that were made on it can't be imported.")


def _earlier_version(services: Services, scenario: str, name: str, version: str) -> Template:
    kept = library.earlier_versions(services, None, all_owners=True)
    own = [each for each in kept if (each.scenario, each.dataset) == (scenario, name)]
    for each in own:
        if version in (each.id, each.id[:8]):
            return each
    known = [each.id[:8] for each in own]
    detail = (
        no_such("earlier version", version, known) if own else f"{name} has no earlier version."
    )
    raise NotFound(detail, code="unknown_version")


def _line(record: DatasetRecord) -> str:
    kind = "bundled" if record.bundled else "public" if record.public else "private"
    figures = (
        f"{name.replace('_', ' ')} {value:{',' if isinstance(value, int) else ''}}"
        for name, value in record.figures.items()
    )
    return ", ".join([f"{record.scenario} {record.name} ({kind}): {record.title}", *figures])
