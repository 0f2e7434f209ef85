"""Load tests, started over HTTP by an admin."""

from forkyard.graph.statement import Statement
from support.api import ENDED, ok
from support.people import store_of
from support.stack import wait_for

ROUTE = "/admin/load-tests"
SMALL = {"scenario": "toy", "tenants": 3, "readers": 3, "writers": 2, "seconds": 1}

_THROWAWAYS = Statement(
    "test.throwaways",
    """
    MATCH (n) WHERE n.owner STARTS WITH 'loadtest-' OR n.name = 'Load test' OR n.classroom = $id
    RETURN labels(n) AS labels
    """,
)


def start(admin, **plan):
    return ok(admin.post(ROUTE, SMALL | plan))["id"]


def ended(admin, test_id):
    def report():
        found = ok(admin.get(f"{ROUTE}/{test_id}"))
        return found["state"] in ENDED and found["cleaned_up"] and found

    return wait_for(report, "the load test's end", seconds=120)


def cancelled(admin, test_id):
    ok(admin.post(f"{ROUTE}/{test_id}/cancel"))
    return ended(admin, test_id)


def leftovers(config, test_id):
    return store_of(config).registry.read(_THROWAWAYS, id=test_id).rows
