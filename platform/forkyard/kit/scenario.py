"""A scenario: everything that the platform needs to know about one kind of world."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from inspect import cleandoc, getfile
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from forkyard.errors import BadInput, NotFound
from forkyard.graph.statement import Statement
from forkyard.kit import maxflow
from forkyard.kit.bench import Bench, Figure
from forkyard.kit.exercises import Exercise
from forkyard.kit.geography import Feature
from forkyard.kit.importing import Importer
from forkyard.kit.measures import Measure
from forkyard.kit.memory import Memory
from forkyard.kit.oracle import Assumption, Certificate, Oracle, Study, Trials
from forkyard.kit.procedures import Procedure
from forkyard.kit.questions import Question
from forkyard.kit.tools import Tool
from forkyard.kit.workload import Workload
from forkyard.kit.world import FORKING, Fact, Reader, World
from forkyard.worlds import lessons
from forkyard.worlds.blueprint import Blueprint
from forkyard.worlds.log import Write


@dataclass(frozen=True)
class Dataset:
    name: str
    title: str
    path: Path
    description: str = ""
    credit: str = ""
    notice: str = ""
    """What is modelled or synthetic in it. Shown wherever the dataset is."""
    earlier: Mapping[str, Callable[["Dataset"], Blueprint]] = field(
        default_factory=dict, compare=False
    )
    """Its former blueprints, by their templates' ids, for the bundles that were made on them."""
    needs: Callable[[], object] | None = field(default=None, compare=False)
    """Fetches what the dataset needs, at each start. Unavailable keeps the dataset unloaded."""
    earlier_files: Mapping[str, Path] = field(default_factory=dict, compare=False)
    """Its former files, by their templates' ids, for the bundles and sandboxes made on them."""

    def as_of(self, template_id: str) -> "Dataset":
        """The dataset with the file that this template was made from."""
        return replace(self, path=self.earlier_files.get(template_id, self.path))


@dataclass(frozen=True)
class Example:
    """A query that the console offers. It has no parameters, and gives rows on any dataset."""

    title: str
    cypher: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "cypher", cleandoc(self.cypher))


@dataclass(frozen=True, kw_only=True)
class Scenario:
    id: str
    title: str
    summary: str
    place: int = 100
    """Scenarios are listed by this, then by id. The first is the default."""
    datasets: Sequence[Dataset]
    """The bundled ones. The first that is available is the default."""
    blueprint: Callable[[Dataset], Blueprint]
    queries: ModuleType
    """The module or package with all its Cypher, old versions of writes included."""
    tools: Sequence[Tool[Any, Any]]
    picture: Tool[Any, Any]
    """The read tool that gives what the room draws."""
    procedures: Sequence[Procedure[Any, Any]]
    """The first preset of the first one is the headline run."""
    exercises: Sequence[Exercise[Any]] = ()
    examples: Sequence[Example] = ()
    oracle: Callable[[Dataset], Oracle] | None = None
    trials: Trials | None = None
    questions: Sequence[Question[Any]] = ()
    """What `eval` asks a model. Their answers come from the oracle."""
    certificates: Callable[[Mapping[str, Any]], Iterable[Certificate]] | None = None
    """What a finished run checked for itself, for the proof page."""
    assumptions: Callable[[Dataset], Iterable[Assumption]] | None = None
    """What graph and oracle both take as given, for the proof page."""
    studies: Callable[[Reader], Iterable[Study]] | None = None
    """How far the model can be trusted, for the proof page. It is given the template."""
    importer: Importer[Any] | None = None
    memory: Memory | None = None
    facts: Callable[[Reader], Iterable[Fact]] | None = None
    """What is true in a world, in the scenario's words. A diff compares two such lists."""
    measures: Sequence[Measure] = ()
    """What alternatives are compared by. With none, the numbers at the top of the picture."""
    features: Callable[[Reader, Dataset], Iterable[Feature]] | None = None
    """A world as points, lines and areas, for its GeoJSON."""
    random_move: Callable[[World, Random], object] | None = None
    """Makes one change as a visitor might, for the property test and `bench`."""
    workload: Callable[[Reader], Workload] | None = None
    """What load tests do. It is given the template."""
    benchmarks: Callable[[Bench], Iterable[Figure]] | None = None
    """Its own targets: the part of `bench` named scenario."""
    sandbox_megabytes: float = 2
    """The engine memory that `bench` allows a fresh sandbox."""
    cpu_share: float | None = None
    """The share of `bench --baseline`'s processor time that its headline run may take."""

    @property
    def folder(self) -> Path:
        """Where its code is: the folder that has its queries."""
        path = Path(getfile(self.queries))
        return path.parents[1] if path.name == "__init__.py" else path.parent

    @cached_property
    def writes(self) -> list[Write[Any]]:
        return [each for each in self._cypher if isinstance(each, Write)]

    @cached_property
    def _cypher(self) -> list[Statement | Write[Any]]:
        return [*_constants(self.queries), *(self.memory.cypher if self.memory else ())]

    @cached_property
    def statements(self) -> list[Statement]:
        """Everything that evidence may quote."""
        plain = [each for each in self._cypher if isinstance(each, Statement)]
        framed = [form for write in self.writes for form in (write.statement, write.rehearsal)]
        return [
            *plain,
            *framed,
            *FORKING.values(),
            *maxflow.STATEMENTS,
            lessons.KEEP,
            lessons.RECALL,
        ]

    def __post_init__(self) -> None:
        names = {
            "tools": [tool.name for tool in self.tools],
            "procedures": [procedure.name for procedure in self.procedures],
            "exercises": [exercise.id for exercise in self.exercises],
            "questions": [question.id for question in self.questions],
            "writes": [f"{write.name} version {write.version}" for write in self.writes],
            "measures": [measure.name for measure in self.measures],
            "datasets": [dataset.name for dataset in self.datasets],
        }
        for kind, listed in names.items():
            if twice := {name for name in listed if listed.count(name) > 1}:
                raise ValueError(f"Two {kind} of {self.id} are named {twice.pop()}.")
        if self.picture not in self.tools or self.picture.kind != "read":
            raise ValueError(f"The picture of {self.id} must be one of its read tools.")
        if unlisted := {each.tool.name for each in self.measures} - set(names["tools"]):
            raise ValueError(f"{unlisted.pop()} is measured, but is not a tool of {self.id}.")
        if self.questions and not self.oracle:
            raise ValueError(f"The questions of {self.id} need an oracle to answer them.")
        if not (self.datasets and self.procedures and self.procedures[0].presets):
            raise ValueError(f"{self.id} needs a dataset, and a first procedure with a preset.")

    def tool(self, name: str) -> Tool[Any, Any]:
        tools = {tool.name: tool for tool in self.tools}
        if name not in tools:
            raise NotFound(no_such("tool", name, list(tools)), code="unknown_tool")
        return tools[name]

    def procedure(self, name: str | None) -> Procedure[Any, Any]:
        procedures = {procedure.name: procedure for procedure in self.procedures}
        if name is not None and name not in procedures:
            raise BadInput(no_such("procedure", name, list(procedures)), code="unknown_procedure")
        return self.procedures[0] if name is None else procedures[name]

    def exercises_on(self, dataset: str) -> list[Exercise[Any]]:
        return [exercise for exercise in self.exercises if exercise.suits(dataset)]

    def exercise(self, name: str, dataset: str) -> Exercise[Any]:
        exercises = {exercise.id: exercise for exercise in self.exercises_on(dataset)}
        if name not in exercises:
            raise NotFound(no_such("exercise", name, list(exercises)), code="unknown_exercise")
        return exercises[name]

    def write(self, name: str, version: int) -> Write[Any]:
        for write in self.writes:
            if (write.name, write.version) == (name, version):
                return write
        raise LookupError(f"{name} version {version} is not among the queries of {self.id}.")


def _constants(queries: ModuleType) -> list[Statement | Write[Any]]:
    parts = pkgutil.walk_packages(getattr(queries, "__path__", []), f"{queries.__name__}.")
    modules = [queries, *(import_module(part.name) for part in parts)]
    values = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(each for each in values if isinstance(each, Statement | Write)))


def no_such(kind: str, name: str, known: Sequence[str]) -> str:
    return f"There is no {kind} “{name[:60]}”. Choose from: {', '.join(known)}."
