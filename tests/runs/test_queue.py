import time

import pytest

from forkyard.classes import seats
from forkyard.classes.learner_operations import open_seat
from forkyard.classes.staff_operations import create_class
from forkyard.runs import entering, journal
from forkyard.runs.operations import cancel_run, get_run
from forkyard.storage.store import new_id
from support.local import LocalBox


@pytest.fixture
def queue(toy):
    toy.dispatcher.working = False
    return Queue(toy)


class Queue:
    """Runs that no worker takes until told to, each under a name."""

    def __init__(self, toy):
        self.toy = toy
        self.classes = {}
        self.runs = {}

    def add(self, *names):
        """`a1` is a learner in class `a`. A name with no digit is a visitor."""
        for name in names:
            box = self._seated(name[0]) if name[-1].isdigit() else self.toy.open()
            self.runs[name] = (box.caller, box.run()["id"])
            # Within a turn, runs go by the millisecond of their arrival.
            time.sleep(0.002)

    def shown(self):
        places = {
            name: get_run(caller, run_id).place for name, (caller, run_id) in self.runs.items()
        }
        waiting = sorted(filter(places.get, places), key=places.get)
        assert [places[name] for name in waiting] == list(range(1, len(waiting) + 1))
        return waiting

    def serve(self):
        taken = journal.claim(self.toy.store).id
        return next(name for name, (_, run_id) in self.runs.items() if run_id == taken)

    def _seated(self, class_name):
        toy, seat_id = self.toy, new_id()
        if class_name not in self.classes:
            self.classes[class_name] = new_id()
            create_class(
                toy.services, self.classes[class_name], class_name, toy.services.templates()[:1]
            )
        seats.add(toy.store, self.classes[class_name], [seat_id])
        caller = toy.caller()
        seats.hold(toy.store, seat_id, caller.person)
        return LocalBox(caller, open_seat(caller, seat_id).sandboxes[0].id)


def test_visitors_go_in_order_of_arrival_and_see_their_place(queue):
    queue.add("first", "second", "third")
    assert queue.shown() == ["first", "second", "third"]
    caller, run_id = queue.runs["first"]
    cancel_run(caller, run_id)
    queue.add("fourth")
    assert queue.shown() == [queue.serve() for _ in range(3)] == ["second", "third", "fourth"]
    assert journal.claim(queue.toy.store) is None


def test_a_class_takes_turns_with_visitors_and_other_classes(queue):
    queue.add("a1", "a2", "a3", "a4", "visitor", "b1", "b2")
    expected = ["a1", "a2", "visitor", "b1", "a3", "b2", "a4"]
    assert queue.shown() == [queue.serve() for _ in expected] == expected


def test_a_stream_of_visitors_does_not_starve_a_class(queue):
    queue.add("a1", "a2", "a3")
    served = []
    for name in "pqrstu":
        queue.add(name)
        served.append(queue.serve())
    assert served == ["a1", "a2", "p", "a3", "q", "r"]


def test_a_run_that_is_cancelled_as_its_write_step_begins_writes_nothing(toy, monkeypatch):
    box, calling = toy.open(), entering.in_run_sandbox

    def cancel_first(services, run, work):
        if journal.find(toy.store, run.id).state == "running" and get_run(box.caller, run.id).steps:
            cancel_run(box.caller, run.id)
        return calling(services, run, work)

    monkeypatch.setattr(entering, "in_run_sandbox", cancel_first)
    assert (box.run()["state"], box.events()) == ("cancelled", [])
