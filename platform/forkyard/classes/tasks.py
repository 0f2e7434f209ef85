"""What a class works on: its templates, and the tasks that come with them."""

from forkyard.classes.classes import Class
from forkyard.classes.records import Task
from forkyard.classes.results import task_id
from forkyard.core.services import Services
from forkyard.worlds import templates
from forkyard.worlds.templates import Template


def templates_of(services: Services, classroom: Class) -> list[Template]:
    """The class's templates, except those of scenarios that are no longer installed."""
    found = (templates.find(services.store, each) for each in classroom.templates)
    return [template for template in found if template and template.scenario in services.catalog]


def tasks_on(services: Services, worlds: list[Template]) -> list[Task]:
    return [
        Task(
            id=task_id(world.scenario, world.dataset, exercise.id),
            title=exercise.title + (f" ({world.about['title']})" if len(worlds) > 1 else ""),
            points=exercise.points,
        )
        for world in worlds
        for exercise in services.catalog[world.scenario].exercises_on(world.dataset)
    ]
