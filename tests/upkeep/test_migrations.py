"""Stored data is brought up to date at start-up."""

import pytest

from forkyard.upkeep import migrations, startup


def test_a_step_that_was_cut_short_runs_again_and_a_finished_one_does_not(toy, monkeypatch):
    ran = []

    def second(*_):
        ran.append("second")
        if ran.count("second") == 1:
            raise SystemExit

    steps = {"first": lambda *_: ran.append("first"), "second": second}
    monkeypatch.setattr(migrations, "STEPS", steps)
    with pytest.raises(SystemExit):
        startup.prepare(toy.services)
    startup.prepare(toy.services)
    startup.prepare(toy.services)
    assert ran == ["first", "second", "second"]
