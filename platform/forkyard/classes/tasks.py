"""What a class works on: its templates, and the tasks that come with them."""

from forkyard.classes import classes
from forkyard.classes.classes import Class
from forkyard.classes.records import Task
from forkyard.classes.results import task_id
from forkyard.core.services import Services
from forkyard.errors import BadInput
from forkyard.worlds import templates
from forkyard.worlds.templates import Template


def templates_of(services: Services, classroom: Class) -> list[Template]:
    """The class's templates, except those of scenarios that are no longer installed."""
    found = (templates.find(services.store, each) for each in classroom.templates)
    return [template for template in found if template and template.scenario in services.catalog]


def world_in(
    services: Services, class_id: str, scenario: str | None, dataset: str | None
) -> Template:
    """The class's first template that matches."""
    worlds = templates_of(services, classes.get(services.store, class_id))
    for world in worlds:
        if scenario in (None, world.scenario) and dataset in (None, world.dataset):
            return world
    names = ", ".join(f"{world.scenario} on {world.dataset}" for world in worlds)
    raise BadInput(f"This class works only with {names}.", code="not_in_class")


def tasks_of(services: Services, classroom: Class, worlds: list[Template]) -> list[Task]:
    if not classroom.exercises:
        return []
    return [
        Task(
            id=task_id(world.scenario, world.dataset, exercise.id),
            title=exercise.title_on(world.dataset, varied=classroom.varied)
            + (f" ({world.about['title']})" if len(worlds) > 1 else ""),
            points=exercise.points,
        )
        for world in worlds
        for exercise in services.catalog[world.scenario].exercises_on(world.dataset)
    ]
