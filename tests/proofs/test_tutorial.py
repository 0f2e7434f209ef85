"""The tutorial in docs/writing-a-scenario.md, followed step by step, gives a sound scenario."""

import re
from importlib import import_module

from forkyard.contract import check
from support.local import Local
from support.stack import ROOT, manage

STEP = re.compile(r"(?:Add this to|Create) `([\w/.]+)`:\n\n```python\n(.*?)```", re.DOTALL)
REGISTERING = """
from dataclasses import replace

from .exercises import make_room
from .procedures.growth import growth
from .tools.depots import try_enlarge

scenario = replace(
    scenario,
    tools=[*scenario.tools, try_enlarge],
    procedures=[*scenario.procedures, growth],
    exercises=[*scenario.exercises, make_room],
)
"""


def test_the_tutorials_scenario_keeps_the_contract(engines, tmp_path, monkeypatch):
    assert manage("scenario", "new", "depots", "--into", str(tmp_path)).returncode == 0
    steps = STEP.findall((ROOT / "docs/writing-a-scenario.md").read_text())
    assert len(steps) == 5
    for name, code in [*steps, ("scenario.py", REGISTERING)]:
        with (tmp_path / "forkyard_depots" / name).open("a") as file:
            file.write(f"\n{code}")
    monkeypatch.syspath_prepend(tmp_path)
    scenario = import_module("forkyard_depots.scenario").scenario

    local = Local(engines.config, [scenario], namespace="tutorial", pool_size=0)
    assert [each for each in check(local.services, scenario) if each.outcome == "failed"] == []
    box = local.open("depots")
    box.approve(box.run("growth")["result"]["decision_id"])
    assert [event.statement for event in box.events()] == ["depots.enlarge"]
