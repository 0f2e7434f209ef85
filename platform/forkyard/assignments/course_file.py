"""Assignments as one YAML file, to keep, to edit and to bring into another class."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import yaml
from pydantic import Field

from forkyard.assignments import stored
from forkyard.assignments.authoring import TIMES, on_the_wall, prepared, record_of
from forkyard.assignments.records import CourseImport
from forkyard.assignments.spec import AssignmentSpec
from forkyard.assignments.stored import MAX_PER_CLASS, Assignment, StartingPoint
from forkyard.classes import classes
from forkyard.classes.issue_orders import describe_events
from forkyard.classes.tasks import world_in
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict
from forkyard.kit.models import Arguments, Text, dump, parse
from forkyard.kit.text import decode_text
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import hashed
from forkyard.worlds import log
from forkyard.worlds.digest import digest
from forkyard.worlds.log import Entry
from forkyard.worlds.replay import ReplayFailed, past_world
from forkyard.worlds.templates import Template

FORMAT_VERSION = 1
MAX_BYTES = 16 * 2**20
_HEADING = "# Assignments for Forkyard, with their solutions. Keep this file from learners.\n"


class StartEvent(Arguments):
    statement: Text
    version: int = 1
    parameters: dict[str, Any]
    at: int | None = Field(None, ge=0, lt=2**47)


class FiledAssignment(AssignmentSpec):
    start: list[StartEvent] | None = Field(None, max_length=5000)


class CourseFile(Arguments):
    format: int
    assignments: list[FiledAssignment] = Field(min_length=1, max_length=MAX_PER_CLASS)


class _Readable(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Readable.add_representer(str, _Readable.represent_str)


def example_course() -> bytes:
    return files(__package__).joinpath("three_weeks.yaml").read_bytes()


def export_course(services: Services, class_id: str, only: str | None) -> bytes:
    """Its times have no offset, so a class that imports it reads them in its own zone."""
    store, listed = services.store, []
    zone = classes.get(store, class_id).time_zone
    for each in [stored.get(store, class_id, only)] if only else stored.of_class(store, class_id):
        content = each.spec.model_dump(mode="json", exclude_defaults=True, exclude={"published"})
        content |= {
            n: on_the_wall(getattr(each.spec, n), zone).isoformat() for n in TIMES if n in content
        }
        if each.start:
            fields = StartEvent.model_fields
            content["start"] = [
                {name: getattr(e, name) for name in fields} for e in each.start.entries
            ]
        listed.append({"title": content.pop("title")} | content)
    whole = {"format": FORMAT_VERSION, "assignments": listed}
    text = yaml.dump(whole, Dumper=_Readable, sort_keys=False, allow_unicode=True, width=100)
    return (_HEADING + text).encode()


def import_course(
    services: Services, class_id: str, content: bytes, key: str | None
) -> CourseImport:
    """Add a file's assignments, unpublished. If any is faulty, none is added."""
    store, idempotency, ready, skipped = services.store, IdempotencyKey.of(key), [], []
    zone = classes.get(store, class_id).time_zone
    for number, filed in enumerate(_read(content).assignments):
        try:
            template = world_in(services, class_id, filed.scenario, filed.dataset)
        except BadInput as refusal:
            wanted = " on ".join(filter(None, (filed.scenario, filed.dataset)))
            skipped.append(f"“{filed.title}” needs {wanted}. {refusal.detail}")
            continue
        fields = {name: getattr(filed, name) for name in AssignmentSpec.model_fields}
        try:
            made = Assignment(
                id=hashed(class_id, idempotency.key, str(number))[:24],
                classroom=class_id,
                template=template.id,
                spec=AssignmentSpec(**fields | {"published": False}),
                start=None if filed.start is None else _start(services, template, filed.start),
                request=idempotency.key,
            )
            ready.append(prepared(services, made, zone))
        except BadInput as refusal:
            raise BadInput(f"In “{filed.title}”: {refusal.detail}", code=refusal.code) from None
    if len({each.id for each in (*ready, *stored.of_class(store, class_id))}) > MAX_PER_CLASS:
        detail = f"A class has at most {MAX_PER_CLASS} assignments, and these would make more."
        raise Conflict(detail, code="too_many_assignments")
    added = [stored.save(store, each, place) for place, each in enumerate(ready)]
    return CourseImport(added=[record_of(each, zone) for each in added], skipped=skipped)


def _read(content: bytes) -> CourseFile:
    try:
        text = decode_text(content)
        # A few aliases of aliases can stand for gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.SafeLoader)):
            raise BadInput(
                "A course file can't use YAML's aliases. Write each out.", code="bad_course"
            )
        found = json.loads(json.dumps(yaml.load(text, yaml.SafeLoader), default=str))
    except (yaml.YAMLError, RecursionError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())[:300]
        raise BadInput(f"This is no YAML that can be read: {cause}", code="bad_course") from None
    if not isinstance(found, dict) or not isinstance(found.get("format"), int):
        raise BadInput("This is no course file: it lacks `format: 1`.", code="bad_course")
    if found["format"] != FORMAT_VERSION:
        detail = f"This file is in format {found['format']}, and this site reads {FORMAT_VERSION}."
        raise BadInput(detail, code="bad_course")
    return parse(CourseFile, found)


def _start(services: Services, template: Template, events: Sequence[StartEvent]) -> StartingPoint:
    scenario, now = services.catalog[template.scenario], services.store.server.now()
    try:
        entries = [
            Entry(
                each.statement,
                each.version,
                dump(
                    parse(scenario.write(each.statement, each.version).parameters, each.parameters)
                ),
                each.at or now,
                IdempotencyKey.of(None, space="start"),
                "instructor",
            )
            for each in events
        ]
        with past_world(services.store, template, scenario.write, entries) as graph:
            summary = describe_events(scenario, log.events(graph)) or "The dataset as it is"
            return StartingPoint(entries=entries, digest=digest(graph)[0], summary=summary)
    except (LookupError, ReplayFailed) as error:
        raise BadInput(
            f"Its starting point doesn't fit this dataset. {error}", code="bad_course"
        ) from None
