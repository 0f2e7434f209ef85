"""What scenarios are written with. See docs/writing-a-scenario.md."""

from django.utils.functional import cached_property as lazy

from forkyard.errors import BadInput, Unavailable
from forkyard.graph.indexes import Index, VectorIndex
from forkyard.graph.statement import Row, Statement
from forkyard.kit.answers import Answer, NotInGraph, Suggestion, UnknownName, answered, suggest
from forkyard.kit.bench import Bench, Figure
from forkyard.kit.exercises import VARIANTS, Check, Exercise, Learner, Variants, exercise
from forkyard.kit.geography import Feature
from forkyard.kit.importing import Fetched, Imported, Importer, InputFile, Notes, Progress
from forkyard.kit.measures import Measure
from forkyard.kit.memory import Draft, Finding, Memory, Sentence
from forkyard.kit.models import Arguments, Data, NoArguments, Text, among, with_example
from forkyard.kit.oracle import (
    Assumption,
    Case,
    Certificate,
    Compared,
    Happened,
    Oracle,
    Study,
    Trial,
    Trials,
)
from forkyard.kit.procedures import Done, Preset, Procedure, Run, procedure
from forkyard.kit.questions import Question, Source
from forkyard.kit.scenario import Dataset, Example, Scenario
from forkyard.kit.tools import Tool, tool, what_if, write_tool
from forkyard.kit.workload import ToolCall, Workload
from forkyard.kit.world import Fact, Fork, Lesson, Reader, World
from forkyard.worlds.blueprint import Blueprint, Layout, Load
from forkyard.worlds.log import Write

__all__ = [
    "VARIANTS",
    "Answer",
    "Arguments",
    "Assumption",
    "BadInput",
    "Bench",
    "Blueprint",
    "Case",
    "Certificate",
    "Check",
    "Compared",
    "Data",
    "Dataset",
    "Done",
    "Draft",
    "Example",
    "Exercise",
    "Fact",
    "Feature",
    "Fetched",
    "Figure",
    "Finding",
    "Fork",
    "Happened",
    "Imported",
    "Importer",
    "Index",
    "InputFile",
    "Layout",
    "Learner",
    "Lesson",
    "Load",
    "Measure",
    "Memory",
    "NoArguments",
    "NotInGraph",
    "Notes",
    "Oracle",
    "Preset",
    "Procedure",
    "Progress",
    "Question",
    "Reader",
    "Row",
    "Run",
    "Scenario",
    "Sentence",
    "Source",
    "Statement",
    "Study",
    "Suggestion",
    "Text",
    "Tool",
    "ToolCall",
    "Trial",
    "Trials",
    "Unavailable",
    "UnknownName",
    "Variants",
    "VectorIndex",
    "Workload",
    "World",
    "Write",
    "among",
    "answered",
    "exercise",
    "lazy",
    "procedure",
    "suggest",
    "tool",
    "what_if",
    "with_example",
    "write_tool",
]
