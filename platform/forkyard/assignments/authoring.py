"""Writing, publishing and copying assignments. The view has checked that the caller teaches."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from forkyard.assignments import stored, submissions, trials
from forkyard.assignments.marking import Marker, is_same_variant
from forkyard.assignments.records import AssignmentRecord
from forkyard.assignments.spec import AssignmentDraft, AssignmentSpec, TaskSpec
from forkyard.assignments.stored import Assignment, StartingPoint
from forkyard.assignments.variants import variants_of
from forkyard.assignments.views import seed_of, title_of
from forkyard.assignments.world import turn_to_mark, world_after
from forkyard.classes import classes, seats
from forkyard.classes.issue_orders import read_starting_point
from forkyard.classes.staff_operations import announce_to_class
from forkyard.classes.tasks import world_in
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario
from forkyard.kit.wording import counted, listing, quoted
from forkyard.storage.idempotency import IdempotencyKey, key_for_request
from forkyard.storage.store import hashed

NO_START = "none"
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
    if before and not draft.discard_scores:
        _check_none_dropped(services, before, spec)
    ready = prepared(services, made, zone)
    warnings = [*ready.warnings, *(_redrawn(services, before, ready) if before else ())]
    saved = stored.save(store, ready.model_copy(update={"warnings": warnings}))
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
                if rows := variants_of(world, task):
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


def _check_none_dropped(services: Services, before: Assignment, spec: AssignmentSpec) -> None:
    store, class_id = services.store, before.classroom
    made = submissions.of_assignment(store, class_id, before.id)
    scored = {r.task for r in submissions.rulings(store, class_id, before.id)} | {
        s.task for s in made
    }
    dropped = scored - {task.id for task in spec.tasks}
    if titles := [title_of(t, n) for n, t in enumerate(before.spec.tasks, 1) if t.id in dropped]:
        detail = f"Learners' work on {listing(list(map(quoted, titles)))} would no longer count."
        raise Conflict(f"{detail} A task that stays must keep its id.", code="task_has_attempts")


def _redrawn(services: Services, before: Assignment, after: Assignment) -> Iterator[str]:
    if not before.spec.published:
        return
    seated = seats.of_class(services.store, before.classroom).values()
    old, new = (Marker.of(services, each) for each in (before, after))
    for number, task in enumerate(after.spec.tasks, 1):
        if before.variants.get(task.key, rows := after.variants.get(task.key)) != rows:
            drawn = ((m.variant(task, seed_of(after, seat)) for m in (old, new)) for seat in seated)
            if moved := sum(not is_same_variant(*each) for each in drawn):
                yield f"Task {number}: This change gave {counted(moved, 'seat')} another variant."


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
