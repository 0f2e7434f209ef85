"""Writing, publishing and copying assignments. The view has checked that the caller teaches."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from forkyard.assignments import stored, trials
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import AssignmentRecord
from forkyard.assignments.spec import AssignmentDraft, AssignmentSpec, TaskSpec
from forkyard.assignments.stored import Assignment, StartingPoint
from forkyard.assignments.wording import PARAMETER
from forkyard.assignments.world import World, turn_to_mark, world_after
from forkyard.classes import classes
from forkyard.classes.issue_orders import read_starting_point
from forkyard.classes.staff_operations import announce_to_class
from forkyard.classes.tasks import world_in
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario
from forkyard.storage.idempotency import IdempotencyKey, key_for_request
from forkyard.storage.store import hashed

NO_START = "none"
MAX_VARIANTS = 500
MAX_VARIANT_CHARACTERS = 1000
TIMES = "opens_at", "due_at", "closes_at"
_YEARS = range(2000, 2200)


def list_assignments(services: Services, class_id: str) -> list[AssignmentRecord]:
    zone = classes.get(services.store, class_id).time_zone
    return [record_of(each, zone) for each in stored.of_class(services.store, class_id)]


def save_assignment(
    caller: Caller,
    class_id: str,
    assignment_id: str | None,
    draft: AssignmentDraft,
    key: str | None,
) -> AssignmentRecord:
    """Make one, or replace one. Its attempts keep their marks until it is regraded."""
    services, store, zone = (
        caller.services,
        caller.store,
        classes.get(caller.store, class_id).time_zone,
    )
    idempotency = key_for_request(key, "assignment", dump(draft))
    own_id = assignment_id or hashed(class_id, idempotency.key)[:24]
    found = stored.of_class(store, class_id, own_id)
    before, request = found[0] if found else None, f"{idempotency.key} {idempotency.request}"
    if before and (before.request == request or not assignment_id):
        if before.request.startswith(idempotency.key):
            idempotency.check_same(before.request.split()[1])
        return record_of(before, zone)
    if assignment_id and before is None:
        raise stored.NoSuchAssignment
    if before and draft.version not in (None, before.version):
        raise stored.changed_meanwhile()
    spec = AssignmentSpec(**{name: getattr(draft, name) for name in AssignmentSpec.model_fields})
    if before and spec.scenario is None:
        spec = spec.model_copy(
            update={"scenario": before.spec.scenario, "dataset": before.spec.dataset}
        )
    template, start = (
        world_in(services, class_id, spec.scenario, spec.dataset),
        before and before.start,
    )
    if before and before.template != template.id:
        detail = "An assignment keeps its scenario and dataset. Make another for a different one."
        raise Conflict(detail, code="wrong_template")
    if draft.start == NO_START:
        start = None
    elif draft.start:
        on, entries, digest, summary = read_starting_point(caller, class_id, draft.start)
        if on.id != template.id:
            raise Conflict(
                "That sandbox is not on this assignment's dataset.", code="wrong_template"
            )
        start = StartingPoint(
            entries=entries, digest=digest, summary=summary or "The dataset as it is"
        )
    version = before.version if before else 0
    made = Assignment(
        id=own_id,
        classroom=class_id,
        template=template.id,
        spec=spec,
        start=start,
        request=request,
        version=version,
    )
    saved = stored.save(store, prepared(services, made, zone))
    announce_to_class(services, class_id)
    return record_of(saved, zone)


def delete_assignment(services: Services, class_id: str, assignment_id: str) -> None:
    stored.remove(services.store, class_id, stored.get(services.store, class_id, assignment_id).id)
    announce_to_class(services, class_id)


def copy_assignments(
    services: Services, originals: Sequence[Assignment], into: str, days: int, key: str | None
) -> list[AssignmentRecord]:
    """Unpublished copies, whose times are `days` later by the clock on the wall."""
    store, idempotency, copies = services.store, IdempotencyKey.of(key), []
    zone = classes.get(store, into).time_zone
    for place, original in enumerate(originals):
        spec, was = original.spec, classes.get(store, original.classroom).time_zone
        template = world_in(services, into, spec.scenario, spec.dataset)
        if original.start and template.id != original.template:
            detail = "That class has another version of the dataset, which the starting point may "
            raise Conflict(
                f"{detail}not fit. Export the assignment and import it.", code="wrong_template"
            )
        times = {
            name: when and _shifted(on_the_wall(when, was), days, zone)
            for name, when in ((name, getattr(spec, name)) for name in TIMES)
        }
        changes = {
            "id": hashed(into, idempotency.key, original.id)[:24],
            "classroom": into,
            "version": 0,
        }
        changes |= {
            "template": template.id,
            "spec": spec.model_copy(update=times | {"published": False}),
        }
        copy = original.model_copy(update=changes | {"request": idempotency.key})
        if template.id != original.template:
            copy = prepared(services, copy, zone)
        copies.append(stored.save(store, copy.model_copy(update={"warnings": []}), place))
    return [record_of(each, zone) for each in copies]


def prepared(services: Services, assignment: Assignment, zone: str) -> Assignment:
    """Check it, give its tasks ids and variants, and if it is published, try them."""
    marker, spec = Marker.of(services, assignment), assignment.spec
    times = {name: with_offset(getattr(spec, name), zone) for name in TIMES}
    if (given := [when for when in times.values() if when]) != sorted(
        given, key=datetime.timestamp
    ):
        raise BadInput("An assignment opens, is then due, and then closes.")
    tasks = [
        task.model_copy(
            update={"id": task.id or hashed(assignment.id, f"{assignment.version} {n}")[:12]}
        )
        for n, task in enumerate(spec.tasks)
    ]
    template, variants = marker.template, {}
    with (
        turn_to_mark(services, assignment.id),
        world_after(services, template, marker.start()) as world,
    ):
        for number, task in enumerate(tasks, 1):
            try:
                _check_names(world.scenario, template.dataset, task)
                if rows := _variants(world, task):
                    variants[task.key] = rows
            except (BadInput, NotFound) as refusal:
                raise BadInput(f"Task {number}: {refusal.detail}", code="bad_task") from None
    whole = times | {"tasks": tasks, "scenario": template.scenario, "dataset": template.dataset}
    ready = assignment.model_copy(
        update={"spec": spec.model_copy(update=whole), "variants": variants}
    )
    marker, tried = Marker(services, ready, template), enumerate(tasks if spec.published else (), 1)
    warnings = [
        each for number, task in tried for each in trials.warnings_for(marker, number, task)
    ]
    return ready.model_copy(update={"warnings": warnings})


def record_of(assignment: Assignment, zone: str) -> AssignmentRecord:
    spec = assignment.spec
    times = {
        name: when and when.astimezone(ZoneInfo(zone))
        for name in TIMES
        for when in [getattr(spec, name)]
    }
    return AssignmentRecord(
        **dict(spec) | times,
        id=assignment.id,
        version=assignment.version,
        points=assignment.points,
        start_summary=assignment.start and assignment.start.summary,
        warnings=assignment.warnings,
    )


def with_offset(when: datetime | None, zone: str) -> datetime | None:
    if when is None:
        return None
    if when.year not in _YEARS:
        raise BadInput(f"A time must be in the years {_YEARS[0]} to {_YEARS[-1]}.")
    if when.tzinfo:
        return when
    if on_the_wall(local := when.replace(tzinfo=ZoneInfo(zone)), zone) != when:
        raise BadInput(f"The clocks of {zone} skip {when:%H:%M on %Y-%m-%d}. Choose another time.")
    return local


def on_the_wall(when: datetime, zone: str) -> datetime:
    return when.astimezone(UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def _shifted(wall: datetime, days: int, zone: str) -> datetime:
    return (wall + timedelta(days=days)).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)


def _check_names(scenario: Scenario, dataset: str, task: TaskSpec) -> None:
    if task.exercise:
        scenario.exercise(task.exercise, dataset)
    for figure in filter(None, (task.figure, *(check.figure for check in task.checks))):
        if scenario.tool(figure.tool).kind == "write":
            raise BadInput(f"{figure.tool} changes the sandbox. A figure needs a tool that reads.")
    for step in task.steps:
        if step.tool:
            scenario.tool(step.tool)
        else:
            scenario.procedure(step.run)


def _variants(world: World, task: TaskSpec) -> list[dict[str, Any]]:
    rows, names = [], list[str]()
    if task.variant:
        found = world.query(task.variant, {})
        names = found.columns
        if odd := [name for name in names if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)]:
            raise BadInput(f"Give each column of its variants a name, as in {odd[0][:60]} AS name.")
        distinct = {repr(row): row for row in found.rows if None not in row}
        if any("{'" in text or len(text) > MAX_VARIANT_CHARACTERS for text in distinct):
            raise BadInput("Its variants must be short: text, numbers or lists of those.")
        if not distinct:
            raise BadInput("The query of its variants gives no rows.")
        kept = sorted(distinct, key=hashed)[:MAX_VARIANTS]
        rows = [dict(zip(names, distinct[text], strict=True)) for text in kept]
    written = task.model_dump_json(exclude={"variant", "solution", "variations"})
    if unknown := set(PARAMETER.findall(written)) - set(names):
        raise BadInput(f"{{{{{min(unknown)}}}}} is not a column of its variants.")
    return rows
