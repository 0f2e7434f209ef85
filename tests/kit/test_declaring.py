from dataclasses import replace
from types import ModuleType

import pytest

from forkyard.errors import BadInput
from forkyard.kit import Answer, Data, Measure, NoArguments, Preset, Reader, Run, procedure, tool
from support.local import Local, toy_scenario

toy_module = toy_scenario()


def test_a_tools_signature_is_its_schema():
    pour = toy_module.pour
    assert (pour.name, pour.kind, pour.description) == ("pour", "write", "Add water to a tank.")
    assert (pour.arguments, pour.data) == (toy_module.Pour, toy_module.Changed)


def undocumented(world: Reader, _: NoArguments) -> Answer[Data]: ...


def untyped(world, arguments) -> Answer[Data]:
    """Its arguments have no model."""


def bare(world: Reader, _: NoArguments) -> dict:
    """It returns no answer."""


@pytest.mark.parametrize(
    ("function", "advice"),
    [(undocumented, "docstring"), (untyped, "its Arguments"), (bare, r"Answer\[YourData\]")],
)
def test_an_author_is_told_what_a_tool_lacks(function, advice):
    with pytest.raises(TypeError, match=advice):
        tool("Title")(function)


def test_a_preset_is_checked_when_it_is_declared():
    def drill(run: Run, _: toy_module.Which) -> Data:
        """Does nothing."""

    with pytest.raises(BadInput, match="tonk"):
        procedure("Title", [Preset("typo", "Typo", {"tonk": "north"})])(drill)


def test_a_scenario_refuses_two_tools_of_one_name():
    with pytest.raises(ValueError, match="Two tools of toy are named levels"):
        replace(toy_module.scenario, tools=[toy_module.levels, toy_module.levels])


def test_a_write_that_the_scenario_does_not_list_cannot_enter_a_log(toy):
    box = Local(
        toy.store.config, [replace(toy_module.scenario, queries=ModuleType("empty"))]
    ).open()
    with pytest.raises(LookupError, match=r"toy\.pour version 1 is not among the queries"):
        box.tool("pour", {"tank": "north", "litres": 1})
    assert box.get()["revision"] == 0


@pytest.mark.parametrize(
    ("measured", "field", "advice"),
    [
        (toy_module.levels, "totl", "no number or list totl"),
        (toy_module.levels, "litres", "no number or list litres"),
        (toy_module.levels, "total.north", "no number or list"),
        (toy_module.pour, "litres", "must read"),
    ],
)
def test_a_measure_is_checked_when_it_is_declared(measured, field, advice):
    with pytest.raises(TypeError, match=advice):
        Measure(measured, field, "Title")
