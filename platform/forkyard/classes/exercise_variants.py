"""Gives a seat its own variant of a scenario's exercise."""

from typing import Any

from forkyard.kit.exercises import VARIANTS, Exercise
from forkyard.kit.world import template_reader
from forkyard.recent import Recent
from forkyard.storage.store import Store, hashed
from forkyard.worlds.templates import Template

# A template never changes, and neither does what is drawn from it.
_drawn = Recent[Exercise[Any]](1000)


def number_for(seed: str, exercise_id: str) -> int:
    return int(hashed(seed, exercise_id), 16) % VARIANTS


def drawn(
    store: Store, template: Template, exercise: Exercise[Any], number: int | None
) -> Exercise[Any]:
    """With no number, it is the usual one, or the first variant on a dataset that it lacks."""
    if not exercise.is_drawn(template.dataset, varied=number is not None):
        return exercise
    key = template.id, exercise.id, number or 0
    if (found := _drawn.get(key)) is None:
        _drawn.put(key, found := exercise.variant(template_reader(store, template), number or 0))
    return found
