"""Earlier versions of imported datasets. Exports that were made on one need it to be imported."""

from datetime import datetime

from pydantic import Field

from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.errors import NotFound
from forkyard.kit.models import Data
from forkyard.storage.store import moment
from forkyard.worlds import templates
from forkyard.worlds.templates import Template


class VersionRecord(Data):
    id: str = Field(description="Its template's, which exports name.")
    scenario: str
    name: str
    title: str
    public: bool
    imported_at: datetime
    sandboxes: int = Field(description="They keep it, even once it is deleted.")
    classes: int = Field(description="They keep it too.")


def describe(services: Services, template: Template) -> VersionRecord:
    assert template.origin is not None
    return VersionRecord(
        id=template.id,
        scenario=template.scenario,
        name=template.dataset,
        title=template.about["title"],
        public=template.origin.public,
        imported_at=moment(template.origin.imported_at),
        **templates.users(services.store, template.id),
    )


def find(services: Services, version: str, owner: str | None, *, all_owners: bool) -> Template:
    for template in library.earlier_versions(services, owner, all_owners=all_owners):
        if template.id == version:
            return template
    raise NotFound("There is no such earlier version of a dataset.", code="unknown_version")


def delete(services: Services, template: Template) -> None:
    """Withdraw a version. Its graphs and file are deleted once no sandbox or class uses it."""
    assert template.origin is not None
    templates.update_origin(services.store, template, template.origin, offered=False)
