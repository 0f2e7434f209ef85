"""The site's own account of its routes and tools, so that proofs cover new ones unedited."""

from collections import defaultdict

from support.api import ok
from support.permissions import ASSIGNMENT

NOBODYS = "0" * 24


def api_routes(visitor):
    """Each method and path under /api/v1, such as ("GET", "/runs/{id}")."""
    return [
        (method.upper(), path.removeprefix("/api/v1"))
        for path, methods in ok(visitor.get("/schema"))["paths"].items()
        for method in methods
        if path.startswith("/api/v1")
    ]


class Played:
    """A sandbox of one scenario after its headline run, and a valid request for each route."""

    def __init__(self, visitor, scenario):
        self.visitor = visitor
        self.scenario = scenario
        self.box = visitor.open(scenario["id"])
        self.run = self.box.run()
        assert self.run["state"] == "finished", self.run["reason"]
        self.share = ok(visitor.post(f"/runs/{self.run['id']}/shares"))
        self.alternative = ok(self.box.post("alternatives", {"name": "Example"}))
        self.ids = {
            "alternative": self.alternative["id"],
            "sandbox": self.box.id,
            "run": self.run["id"],
            "number": 1,
            "other": self.run["id"],
            "share": self.share["id"],
            "token": self.share["token"],
            "decision": self.run["result"]["decision_id"],
            "scenario": scenario["id"],
            "dataset": scenario["datasets"][0]["name"],
            "exercise": scenario["exercises"][0]["id"],
        }
        # Once transit's plan is approved, its track has no room for the same trains again.
        steps = [step for step in self.run["steps"] if not step["arguments"].get("trains")]
        used = {step["tool"]: step["arguments"] for step in steps}
        self.tools = {
            tool["name"]: used.get(tool["name"]) or _example(tool) for tool in scenario["tools"]
        }

    def requests(self, routes, **instead):
        """Method, path and body for each of these routes; for the tools' route, one per tool."""
        ids = defaultdict(lambda: NOBODYS, self.ids | instead)
        for method, route in routes:
            ids["id"] = ids[subject_of(route)]
            if route.endswith("/geojson") and not self.scenario["mapped"]:
                continue
            if "{tool}" in route:
                for tool, arguments in self.tools.items():
                    yield method, route.format_map(ids | {"tool": tool}), arguments
            else:
                bodies = {
                    ("POST", "/sandboxes"): {"scenario": ids["scenario"]},
                    ("PATCH", "/sandboxes/{id}"): {"name": "Renamed"},
                    ("POST", "/sandboxes/{id}/alternatives"): {"name": "Another"},
                    ("PATCH", "/sandboxes/{id}/alternatives/{alternative}"): {"name": "Renamed"},
                    ("POST", "/sandboxes/{id}/query"): {"cypher": "MATCH (n) RETURN count(n)"},
                    ("POST", "/sandboxes/{id}/rewind"): {"revision": 0},
                    ("PATCH", "/classes/{id}/seats/{seat}"): {"name": "Renamed"},
                    ("POST", "/classes/{id}/seats/{seat}/merge"): {"into": NOBODYS},
                    ("PUT", "/classes/{id}/teams/{team}"): {"name": "A", "seats": []},
                    ("PUT", f"{ASSIGNMENT}/seats/{{seat}}/tasks/{{task}}/override"): {
                        "score": 1,
                        "comment": "A",
                    },
                    ("PATCH", "/admin/accounts/{account}"): {"role": "member"},
                }
                yield method, route.format_map(ids), bodies.get((method, route))


def subject_of(route):
    """What a route's `{id}` names."""
    subjects = {"runs": "run", "classes": "classroom", "seats": "seat", "load-tests": "test"}
    return subjects.get(route.removeprefix("/ws").split("/")[1], "sandbox")


def _example(tool):
    """A tool that the headline run doesn't call takes no arguments, or its schema has examples."""
    return tool["input_schema"].get("examples", [{}])[0]


def play_all(visitor):
    return [Played(visitor, scenario) for scenario in ok(visitor.get("/scenarios"))]


def figures(value):
    """JSON less what differs between two honest runs: ids of records, times and timings."""
    if isinstance(value, list):
        return [figures(item) for item in value]
    if isinstance(value, dict):
        return {name: figures(item) for name, item in value.items() if not _varies(name)}
    return value


def _varies(name):
    varying = "queries", "valid_from", "valid_to"
    return name.endswith(("_ms", "_at", "decision_id", "decision_ids")) or name in varying
