"""The site's imported datasets."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Field

from forkyard.core.services import Services, describe_dataset
from forkyard.errors import BadInput, Conflict, NotFound, OverQuota
from forkyard.kit.importing import Importer, Note, Progress
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Dataset, Scenario, no_such
from forkyard.sandboxes.records import DatasetInfo
from forkyard.storage import file_holds
from forkyard.storage.store import moment, new_id
from forkyard.worlds import templates
from forkyard.worlds.templates import NameTaken, Origin, Template

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")
BUILDING_FROM = 0.8


class DatasetRecord(DatasetInfo):
    scenario: str
    bundled: bool
    public: bool = Field(description="If not, it is for its owner and their classes.")
    mine: bool
    owner: str | None = Field(None, description="For an admin: its owner's address.")
    imported_at: datetime | None
    figures: dict[str, int | str] = Field(description="Of an import: what it found.")
    notes: list[Note] = Field(description="Of an import: what was skipped or assumed.")


def describe(template: Template, owner: str | None = None) -> DatasetRecord:
    origin = template.origin
    return DatasetRecord(
        **dict(DatasetInfo.of(template)),
        scenario=template.scenario,
        bundled=origin is None,
        public=origin is None or origin.public,
        mine=origin is not None and origin.owner == owner,
        imported_at=moment(origin.imported_at) if origin else None,
        **(origin.report if origin else {"figures": {}, "notes": []}),
    )


def importer_of(scenario: Scenario) -> Importer[Any]:
    if scenario.importer is None:
        raise BadInput(f"{scenario.id} takes no datasets but its own.", code="no_importer")
    return scenario.importer


def check_name(scenario: Scenario, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadInput("A dataset's name has 1 to 60 letters, digits, hyphens and underscores.")
    if name.lower() in (dataset.name.lower() for dataset in scenario.datasets):
        raise NameTaken(f"“{name}” is a bundled dataset. Choose another name.")


def check_request(scenario: Scenario, name: str, files: Mapping[str, Any], options: Any) -> None:
    """Refuse what can be seen to be wrong without an engine, and before any file is read."""
    importer = importer_of(scenario)
    check_name(scenario, name)
    check_files_known(importer, files)
    if lacking := [each for each in importer.files if each.required and each.name not in files]:
        raise BadInput(f"The file {lacking[0].name} is missing. {lacking[0].description}")
    parse(importer.options, options)


def check_files_known(importer: Importer[Any], files: Mapping[str, Any]) -> None:
    known = [each.name for each in importer.files]
    if unknown := files.keys() - known:
        raise BadInput(no_such("file", min(unknown), known))


def check_room(
    services: Services, scenario: str, name: str, owner: str | None, replacing: bool
) -> str:
    """Check the name and the quotas. Returns the id of the template to replace, or a blank."""
    current = templates.current_templates(services.store)
    for each in current:
        if (each.scenario, each.dataset) == (scenario, name):
            # An instructor can't change what an admin has published.
            own = owner is None or (each.origin and each.origin.owner == owner)
            may = own and (owner is None or not each.is_open_to(None))
            if may and replacing:
                _check_room_for_version(services, owner)
                return each.id
            advice = "Choose another name" + (", or ask to replace it." if may else ".")
            raise NameTaken(f"There is a dataset named “{name}” already. {advice}")
    most = services.store.config.datasets_per_instructor
    if owner and sum(bool(each.origin and each.origin.owner == owner) for each in current) >= most:
        raise OverQuota(f"You have your limit of {most} datasets. Remove one first.")
    return ""


def _check_room_for_version(services: Services, owner: str | None) -> None:
    most = services.store.config.versions_per_instructor
    if owner and sum(not t.is_open_to(None) for t in earlier_versions(services, owner)) >= most:
        raise OverQuota(
            f"You keep your limit of {most} earlier versions of datasets. Delete one first.",
            code="too_many_versions",
        )


def import_dataset(
    services: Services,
    scenario: Scenario,
    name: str,
    files: Mapping[str, Path],
    options: Any,
    *,
    owner: str | None,
    replacing: bool,
    progress: Progress,
) -> Template:
    """Build and publish a dataset, whole or not at all. With no owner, it is public."""
    store, importer = services.store, importer_of(scenario)
    check_request(scenario, name, files, options)
    check_room(services, scenario.id, name, owner, replacing)
    made = importer.build(
        files,
        parse(importer.options, options),
        lambda stage, done: progress(stage, done * BUILDING_FROM),
    )
    progress("Loading the graph", BUILDING_FROM)
    with _on_disk(made.content) as path:
        dataset = Dataset(name, made.title, path, made.description, made.credit, made.notice)
        blueprint = scenario.blueprint(dataset)
    described = describe_dataset(dataset, made.presets)
    templates.ensure(store, scenario.id, name, blueprint, described)
    progress("Offering the dataset", 1)
    instead_of = check_room(services, scenario.id, name, owner, replacing)
    report = {"figures": dict(made.figures), "notes": list(map(dump, made.notes))}
    file = store.files.save(f"dataset-{new_id()}", made.content)
    origin = Origin(file, owner, owner is None, store.server.now(), report)
    try:
        return templates.publish(store, scenario.id, name, blueprint, described, origin, instead_of)
    except NameTaken:
        file_holds.release(store, files=[file])
        raise


def listed(services: Services, owner: str | None, *, all_owners: bool) -> list[Template]:
    current = templates.current_templates(services.store)
    return [
        t for t in current if t.scenario in services.catalog and (all_owners or t.is_open_to(owner))
    ]


def earlier_versions(
    services: Services, owner: str | None, *, all_owners: bool = False
) -> list[Template]:
    """The versions that later imports replaced, newest first."""
    kept = [
        t for t in templates.replaced(services.store) if all_owners or _origin_of(t).owner == owner
    ]
    return sorted(kept, key=lambda each: -_origin_of(each).imported_at)


def missing_version(
    services: Services, scenario: str, dataset: str, template_id: str, owner: str | None
) -> str:
    """Why a bundle can't be imported. It doesn't tell whether another's private dataset exists."""
    needs = f"This bundle needs version {template_id[:8]} of “{dataset}” for “{scenario}”."
    remedy = "Import the files that it was made from, with the same name and options."
    for each in services.templates(owner):
        if (each.scenario, each.dataset) == (scenario, dataset):
            has = f"{needs} This site has another version."
            return f"{has} {remedy}" if each.origin else has
    return f"{needs} This site has no such dataset that you can open. {remedy}"


def find(
    services: Services, scenario: str, name: str, owner: str | None, *, all_owners: bool
) -> Template:
    visible = [t for t in listed(services, owner, all_owners=all_owners) if t.scenario == scenario]
    for template in visible:
        if template.dataset == name:
            return template
    raise NotFound(no_such("dataset", name, [t.dataset for t in visible]), code="unknown_dataset")


def set_public(services: Services, template: Template, public: bool) -> Template:
    origin = _origin_of(template)
    if origin.owner is None and not public:
        raise Conflict("This dataset has no owner to keep it for. Remove it instead.")
    # What was once published must not stay open through an earlier version.
    for earlier in () if public else _earlier_of(services, template):
        templates.update_origin(services.store, earlier, replace(_origin_of(earlier), public=False))
    templates.update_origin(services.store, template, changed := replace(origin, public=public))
    return replace(template, origin=changed)


def remove(services: Services, template: Template) -> None:
    """Withdraw a dataset with its earlier versions. Each is deleted once nothing uses it."""
    # The present one goes last, so that a removal that was cut short can be asked for again.
    for each in (*_earlier_of(services, template), template):
        templates.update_origin(services.store, each, _origin_of(each), offered=False)


def _earlier_of(services: Services, template: Template) -> list[Template]:
    own = earlier_versions(services, _origin_of(template).owner)
    return [t for t in own if (t.scenario, t.dataset) == (template.scenario, template.dataset)]


def disown(services: Services, owner: str) -> None:
    """For a deleted account: withdraw its private datasets, and give the site its public ones."""
    for template in templates.imported(services.store):
        if (origin := _origin_of(template)).owner == owner:
            orphan = replace(origin, owner=None if origin.public else "nobody")
            templates.update_origin(services.store, template, orphan, offered=origin.public)


def content_of(services: Services, template: Template) -> bytes:
    if (content := services.store.files.read(_origin_of(template).file)) is None:
        raise NotFound(f"The file of the dataset “{template.dataset}” is missing from storage.")
    return content


@contextmanager
def source_of(services: Services, template: Template) -> Iterator[Dataset]:
    """The dataset that a template was made from, as a scenario's code takes it."""
    if template.origin is None:
        bundled = services.catalog[template.scenario].datasets
        if not (found := [each for each in bundled if each.name == template.dataset]):
            raise NotFound(f"The dataset “{template.dataset}” is no longer bundled.")
        yield found[0].as_of(template.id)
        return
    info = DatasetInfo.of(template)
    with _on_disk(content_of(services, template)) as path:
        yield Dataset(info.name, info.title, path, info.description, info.credit, info.notice)


def _origin_of(template: Template) -> Origin:
    if template.origin is None:
        raise Conflict(f"“{template.dataset}” is bundled, so it can't be changed.", code="bundled")
    return template.origin


@contextmanager
def _on_disk(content: bytes) -> Iterator[Path]:
    with TemporaryDirectory(prefix="forkyard-") as folder:
        (path := Path(folder, "dataset")).write_bytes(content)
        yield path
