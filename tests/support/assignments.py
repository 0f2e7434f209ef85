"""Assignments over HTTP, on the toy scenario unless a class has another."""

from datetime import UTC, datetime, timedelta

from support.api import Box, ok

FULL_TANKS = "MATCH (t:Tank) WHERE t.litres > 15 RETURN t.id"
QUERY = {"kind": "query", "brief": "List the tanks of over 15 litres.", "solution": FULL_TANKS}
WRITTEN = {"kind": "written", "brief": "Why?"}
DRAWN = "MATCH (t:Tank) RETURN t.id AS tank"
LITRES = "MATCH (t:Tank {id: $tank}) RETURN t.litres"
ANSWER = {"kind": "answer", "variant": DRAWN, "brief": "How full is {{tank}}?", "solution": LITRES}


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat()


class Assignment:
    def __init__(self, lesson, *tasks, **fields):
        self.lesson, self.staff = lesson, lesson.instructor
        self.body = {
            "title": "Example",
            "published": True,
            "tasks": list(tasks or [QUERY]),
        } | fields
        self.made = lesson.post("assignments", self.body)
        self.id, self.warnings = self.made["id"], self.made["warnings"]
        self.path = f"{lesson.path}/assignments/{self.id}"
        self.tasks = [task["id"] for task in self.made["tasks"]]

    def change(self, *tasks, **fields):
        named = zip(tasks or self.body["tasks"], self.tasks, strict=True)
        self.body |= fields | {"tasks": [task | {"id": key} for task, key in named]}
        return ok(self.staff.put(self.path, self.body))

    def send(self, box, response=None, task=0, **options):
        path = f"/seats/{box.seat['id']}/assignments/{self.id}/tasks/{self.tasks[task]}/attempts"
        return box.visitor.post(path, response or {}, **options)

    def attempt(self, box, task=0, **response):
        return ok(self.send(box, response, task))

    def seen_by(self, box):
        listed = ok(box.visitor.get(f"/seats/{box.seat['id']}/assignments"))
        return next((each for each in listed if each["id"] == self.id), None)

    def open(self, box, start=False):
        path = f"/seats/{box.seat['id']}/assignments/{self.id}/sandbox"
        opened = Box(box.visitor, ok(box.visitor.post(path, {"start": start}))["id"])
        opened.seat = box.seat
        return opened

    def get(self, route):
        return ok(self.staff.get(f"{self.path}/{route}"))

    def put(self, route, body):
        return ok(self.staff.put(f"{self.path}/{route}", body))


def ids_around(lesson, box):
    """What the placeholders of routes stand for. Each may be used for any of its routes."""
    assignment = Assignment(lesson, WRITTEN)
    return {
        "assignment": assignment.id,
        "task": assignment.tasks[0],
        "attempt": assignment.attempt(box, text="Because.")["id"],
        "team": lesson.post("teams", {"name": "Example team", "seats": []})["id"],
    }
