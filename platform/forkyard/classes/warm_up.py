"""Sizes the pool, with extra copies for the classes that are about to start."""

import math
from collections import Counter
from collections.abc import Sequence

from forkyard.access import controls
from forkyard.classes import classes
from forkyard.sandboxes import registry
from forkyard.sandboxes.pool import PoolTarget, usual_size
from forkyard.storage.store import Store
from forkyard.worlds import templates
from forkyard.worlds.templates import Template


def pool_targets(store: Store, offered: Sequence[Template]) -> list[PoolTarget]:
    """How many copies to have ready: the usual number, and more for classes about to start."""
    config = controls.limits(store)
    known = {template.id: template for template in offered}
    extra = Counter(dict.fromkeys(known, 0))
    if shortfalls := classes.shortfalls(store):
        room = max(config.max_awake - registry.count_awake(store), 0)
        for row in shortfalls:
            extra[row["template"]] += (more := min(row["short"], room))
            room -= more
    wanted = []
    for template_id, more in extra.items():
        template = known.get(template_id) or templates.find(store, template_id)
        builds = template.by_shard().values() if template else ()
        usual = usual_size(config.pool_size, known[template_id]) if template_id in known else 0
        wanted += [PoolTarget(build, usual + math.ceil(more / len(builds))) for build in builds]
    return wanted
