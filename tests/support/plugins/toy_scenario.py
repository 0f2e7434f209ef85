"""Three tanks of example water: a scenario small enough to test the platform with."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Literal

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from forkyard.kit import (
    Answer,
    Arguments,
    BadInput,
    Blueprint,
    Case,
    Check,
    Data,
    Dataset,
    Fact,
    Feature,
    Fork,
    Imported,
    Importer,
    Index,
    InputFile,
    Layout,
    Load,
    NoArguments,
    Notes,
    Preset,
    Reader,
    Run,
    Scenario,
    Statement,
    Suggestion,
    Text,
    ToolCall,
    UnknownName,
    Workload,
    World,
    Write,
    answered,
    exercise,
    procedure,
    suggest,
    tool,
    what_if,
    write_tool,
)

# Every test site loads this module. At full strength, its many sign-ins would take minutes.
PBKDF2PasswordHasher.iterations = 1000


class Pour(Arguments):
    model_config = {"json_schema_extra": {"examples": [{"tank": "north", "litres": 1}]}}

    tank: Text
    litres: int
    note: str = ""


class Which(Arguments):
    tank: Text


class Trial(Arguments):
    tank: Text = "north"
    litres: int = 1
    trouble: Literal["none", "throw", "die"] = "none"
    wait_for: str = ""
    """A file. The what-if holds its fork until that exists."""


class Drill(Arguments):
    tank: Text = "north"
    trials: list[Trial] = [Trial(litres=5), Trial(litres=8)]


class Churn(Arguments):
    seconds: float = 0


class Churned(Data):
    process: int


class Levels(Data):
    litres: dict[str, int]
    total: int
    notes: list[str]


class Changed(Data):
    litres: int | None


class Outcome(Data):
    total: int
    totals: list[int]
    decision_ids: list[str]
    decision_id: str


LOAD_TANKS = Statement(
    "toy.load", "UNWIND $rows AS row CREATE (:Tank {id: row[0], litres: row[1], notes: []})"
)
TANKS = Statement(
    "toy.tanks",
    "MATCH (t:Tank) RETURN t.id AS id, t.litres AS litres, t.notes AS notes ORDER BY id",
)
NAMES = Statement("toy.names", "MATCH (t:Tank) RETURN t.id AS id")
NOTES = Statement("toy.notes", "MATCH (t:Tank) UNWIND t.notes AS marker RETURN marker")
POUR = Write(
    "toy.pour",
    Pour,
    """
    MATCH (t:Tank {id: $tank})
    SET t.litres = t.litres + $litres, t.notes = t.notes + [n IN [$note] WHERE n <> '']
    CREATE (:Delivery {id: seq, at: now})-[:INTO]->(t)
    RETURN {litres: t.litres} AS result
    """,
    says=lambda pour, result: f"Poured {pour.litres} litres, making {result['litres']}.",
)
DRAIN = Write(
    "toy.drain",
    Which,
    """
    MATCH (t:Tank {id: $tank}) WHERE t.litres > 0
    SET t.litres = 0
    RETURN {litres: t.litres} AS result
    """,
)


def check_name(world, name):
    known = [row["id"] for row in world.read(TANKS)]
    if name not in known:
        candidates = (Suggestion(value=tank, label=tank) for tank in known)
        raise UnknownName(name, suggest(name, candidates), argument="tank")


@tool("Read the gauges")
def levels(world: Reader, _: NoArguments) -> Answer[Levels]:
    """How much each tank holds."""
    rows = world.read(TANKS)
    litres = {row["id"]: row["litres"] for row in rows}
    notes = [note for row in rows for note in row["notes"]]
    total = sum(litres.values())
    return answered(f"{total} litres.", Levels(litres=litres, total=total, notes=notes))


@tool("Churn")
def churn(world: Reader, arguments: Churn) -> Answer[Churned]:
    """Keeps the processor busy for up to two seconds, and says in which process if it did."""
    until = time.thread_time() + min(arguments.seconds, 2)
    while time.thread_time() < until:
        pass
    world.read(TANKS)
    return answered("Churned.", Churned(process=os.getpid() if arguments.seconds else 0))


@write_tool("Pour")
def pour(world: World, arguments: Pour) -> Answer[Changed]:
    """Add water to a tank."""
    check_name(world, arguments.tank)
    return answered("Poured.", Changed(**world.write(POUR, arguments)))


@write_tool("Drain")
def drain(world: World, arguments: Which) -> Answer[Changed]:
    """Empty a tank. Draining an empty one changes nothing."""
    check_name(world, arguments.tank)
    result = world.write(DRAIN, arguments)
    return answered(
        "Drained." if result else "Already empty.", Changed(**result or {"litres": None})
    )


@what_if("Try a delivery")
def try_pour(fork: Fork, trial: Trial) -> Answer[Levels]:
    """The levels after a delivery."""
    fork.write(POUR, Pour(tank=trial.tank, litres=trial.litres))
    while trial.wait_for and not Path(trial.wait_for).exists():
        time.sleep(0.02)
    if trial.trouble == "throw":
        raise RuntimeError("an internal detail")
    if trial.trouble == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    return levels(fork, NoArguments())


@procedure("Drain and refill", presets=[Preset("north", "Drain the north tank", {"tank": "north"})])
def drill(run: Run, arguments: Drill) -> Outcome:
    """Drain a tank, try deliveries on forks, and propose each."""
    run.call(drain, Which(tank=arguments.tank))
    before = run.call(levels)
    tried = run.what_ifs(try_pour, arguments.trials, title=lambda t: f"Try {t.litres} litres")
    decision_ids = [
        run.propose(
            POUR,
            Pour(tank=trial.tank, litres=trial.litres),
            title=f"Deliver {trial.litres} litres",
            summary=done.summary,
            evidence=done,
        )
        for trial, done in zip(arguments.trials, tried, strict=True)
    ]
    return Outcome(
        total=before.data.total,
        totals=[done.data.total for done in tried],
        decision_ids=decision_ids,
        decision_id=decision_ids[-1],
    )


def drain_two(learner):
    for tank in ("north", "south"):
        learner.tool("drain", {"tank": tank})


@exercise("Empty two tanks", hint="Drain each.", solution=drain_two)
def empty_two(world: Reader, _: NoArguments):
    """Leave the north and the south tanks empty."""
    litres = levels(world, NoArguments()).data.litres
    yield Check(litres["north"] == 0, 4, f"The north tank holds {litres['north']} litres.")
    yield Check(litres["south"] == 0, 6, f"The south tank holds {litres['south']} litres.")


def facts(world):
    return [
        Fact(f"The {r['id']} tank", f"{r['litres']} litres")
        for r in world.read(TANKS)
        if r["litres"]
    ]


def random_move(world, random):
    tank = random.choice(["north", "south", "east"])
    if random.random() < 0.3:
        return drain(world, Which(tank=tank))
    return pour(world, Pour(tank=tank, litres=random.randint(1, 9)))


def workload(world):
    return Workload(
        read=NAMES,
        read_parameters={},
        write=POUR,
        marked=lambda marker: Pour(tank="east", litres=0, note=marker),
        markers=NOTES,
        glance=ToolCall(levels, NoArguments()),
        changes=[ToolCall(pour, Pour(tank="south", litres=1))] * 25,
        heavy=[ToolCall(try_pour, Trial())],
    )


def blueprint(dataset):
    tanks = list(json.loads(dataset.path.read_text()).items())
    return Blueprint(world=Layout([Index("Tank", "id")], [Load(LOAD_TANKS, tanks)]))


class Arithmetic:
    def __init__(self, dataset):
        self.tanks = json.loads(dataset.path.read_text())

    def random_cases(self, count, seed):
        names = sorted(self.tanks)
        chosen = [names[(seed + turn) % len(names)] for turn in range(count)]
        return [Case(f"Drain {name}", "drill", {"tank": name}) for name in chosen]

    def expected(self, case, run):
        total = sum(self.tanks.values()) - self.tanks[case.arguments["tank"]]
        return {"total": total + int(os.environ.get("TOY_ORACLE_ERROR", "0"))}

    def observed(self, run):
        return {"total": run["result"]["total"]}


class Filling(Arguments):
    times: int = 1


def import_tanks(files, options, progress):
    progress("Reading the tanks", 0)
    try:
        tanks = {k: n * options.times for k, n in json.loads(files["tanks"].read_bytes()).items()}
    except ValueError:
        raise BadInput("The tanks are not JSON.", file="tanks", row=1) from None
    notes = Notes()
    notes.assumed("They hold water.")
    return Imported(
        content=json.dumps(tanks).encode(),
        title="Imported tanks",
        description="",
        credit="",
        notice="Example",
        figures={"tanks": len(tanks)},
        notes=notes,
        presets=[Preset("last", "Drain the last", {"tank": list(tanks)[-1]})],
    )


def features(world, dataset):
    for place, (tank, litres) in enumerate(levels(world, NoArguments()).data.litres.items()):
        yield Feature.point("tank", (place, 0), name=tank, litres=litres)


TANKS_FILE = InputFile(name="tanks", title="Tanks", description="Litres by name.", required=True)

scenario = Scenario(
    id="toy",
    title="Tanks",
    summary="Three tanks of example water.",
    datasets=[Dataset("tanks", "Tanks", Path(__file__).with_name("tanks.json"), notice="Example")],
    blueprint=blueprint,
    queries=sys.modules[__name__],
    tools=[levels, pour, drain, try_pour, churn],
    picture=levels,
    procedures=[drill],
    exercises=[empty_two],
    oracle=Arithmetic,
    importer=Importer(files=[TANKS_FILE], options=Filling, build=import_tanks),
    facts=facts,
    features=features,
    random_move=random_move,
    workload=workload,
)
