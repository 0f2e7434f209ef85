"""Marking queries: one at a time, and a class's all at once, as at a deadline."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from forkyard.benchmarks.classes import Lesson
from forkyard.benchmarks.figures import timed
from forkyard.benchmarks.own_runs import successes
from forkyard.benchmarks.site import Site
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure

Learner = tuple[str, str, str]
"""Their token, their seat and their query."""

ALONE = 10
SOLUTION = "MATCH (a)-[r]->(b) WHERE type(r) = $type RETURN count(r), count(DISTINCT b)"
TASK = {
    "kind": "query",
    "brief": "Count the {{type}} edges, and the nodes that they reach.",
    "variant": "MATCH ()-[r]->() RETURN DISTINCT type(r) AS type",
    "solution": SOLUTION,
}


def deadline(site: Site, size: int) -> Iterator[Figure]:
    lesson = Lesson(site, size, None)
    body = {"title": "Example assignment", "published": True, "tasks": [TASK]}
    made = site.request(lesson.token, "POST", f"{lesson.path}/assignments", body)
    route = f"assignments/{made['id']}/tasks/{made['tasks'][0]['id']}/attempts"

    def join(number: int) -> Learner:
        token, name = site.new_visitor(), f"Example {number}"
        seat = site.request(
            token, "POST", "/classes/join", {"code": lesson.code, "display_name": name}
        )
        (listed,) = site.request(token, "GET", f"/seats/{seat['id']}/assignments")
        own_type = repr(listed["tasks"][0]["parameters"]["type"])
        return token, seat["id"], SOLUTION.replace("$type", own_type)

    def submit(token: str, seat: str, cypher: str) -> None:
        attempt = site.request(token, "POST", f"/seats/{seat}/{route}", {"cypher": cypher})
        if not attempt["passed"]:
            raise Refusal(f"The solution got no full marks: {attempt['reasons']}")

    learners = list(map(join, range(size)))
    site.settle()
    token = learners[0][0]
    console = f"/sandboxes/{site.request(token, 'GET', '/sandboxes')['results'][0]['id']}/query"
    bare = partial(
        site.request, token, "POST", console, {"cypher": "MATCH ()-[r]->() RETURN count(r)"}
    )
    yield Figure(
        "One query in the console, median", median(timed(bare)[0] for _ in range(ALONE)), "ms"
    )
    alone = [timed(partial(submit, *each))[0] for each in learners[:ALONE]]
    yield Figure("One query marked, median", median(alone), "ms", under=1000)
    together = threading.Barrier(size)

    def at_the_deadline(learner: Learner) -> float:
        together.wait()
        return timed(partial(submit, *learner))[0]

    with ThreadPoolExecutor(size) as threads:
        waits = successes([threads.submit(at_the_deadline, each) for each in learners])
    yield Figure(f"{size} together, refused or unmarked", size - len(waits), "", under=1)
    yield Figure(f"{size} together, the last is marked", max(waits) / 1000, "s", under=60)
