"""What the proof page says beside the figures."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from forkyard import kit
from forkyard.kit import Assumption, Certificate, Reader, Row, Study
from forkyard.kit.wording import counted
from scenarios.airline.analysis.day import Day
from scenarios.airline.queries import cascade, reads
from scenarios.airline.schema.dataset import Dataset

RECORDED = Path(__file__).with_name("recorded.toml")
KNOCK_ON = (
    "Each inbound flight is given the arrival delay that it really had. What the hand-off's slack "
    "doesn't absorb is the knock-on. It is correlated with the minutes that BTS puts down to a "
    "late aircraft, which are none for a flight under 15 minutes late. A carrier's minimum turn "
    "comes from its timetable alone. In an overlap, the inbound was due after the outbound: the "
    "aircraft was swapped on the day. A dash means that there is nothing to correlate."
)
COLUMNS = ["Carrier", "Minimum turn", "Turns", "Correlation", "Overlaps", "Without them"]


def certificates(run: Mapping[str, Any]) -> Iterator[Certificate]:
    for step in run["steps"]:
        answer, where = step["answer"], f"Step {step['number']}"
        waves = sum(query["statement"] == cascade.RELAX.name for query in answer["queries"])
        if step["tool"] == "disrupt" and waves:
            yield Certificate(
                claim=f"{where}: delay reached a fixpoint",
                outcome="certified",
                detail=f"Relaxation {waves} changed no flight.",
            )
        elif step["tool"] == "try_plan" and answer["data"]["verified"]:
            # A step that was reused from a classmate's run has no statements to count.
            after = f"After {counted(waves, 'relaxation')} on its fork" if waves else "On a fork"
            yield Certificate(
                claim=f"{where}: the plan keeps all four invariants",
                outcome="certified",
                detail=f"{after}, no check gave a row that it didn't excuse.",
            )


def assumptions(source: kit.Dataset) -> list[Assumption]:
    dataset = Dataset.read(source.path)
    rules = dataset.rules
    stated = {
        "Data": source.notice,
        "Duty limit": f"{rules.duty_limit} minutes unless changed: a placeholder, not a regulation."
        f" A duty is from first scheduled departure to last landing, plus {rules.duty_overhead}.",
        "Hand-offs": f"An aircraft needs {rules.min_turn} minutes, a crew {rules.min_rest}, and a "
        f"passenger {rules.min_connection}. No flight waits for passengers.",
        "Flying": "No time is made up in the air. All aircraft and all crews are interchangeable.",
        "Disruptions": "All are known from the start of the day. When one ends, everything that "
        "it held may move at once.",
        "Plans": "They retime no flight, and rebook nobody. Tomorrow is not modelled.",
        "Search": "A heuristic. The oracle checks each plan's figures, not that it is the best.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]


def studies(template: Reader) -> Iterator[Study]:
    """Measure an imported BTS day. BTS data isn't bundled, so others get the recorded results."""
    airline = Day(template).airline
    if not airline["flown_turns"]:
        for study in tomllib.loads(RECORDED.read_text("utf-8"))["study"]:
            yield Study(**{"method": KNOCK_ON, "columns": COLUMNS} | study, recorded=True)
        return
    every, chained = (
        {
            row["carrier"]: row
            for row in template.shared(reads.FLOWN).read(reads.KNOCK_ON, overlaps=o)
        }
        for o in (True, False)
    )
    yield Study(
        title=f"Against reality: every carrier on {next(iter(every.values()))['day']}",
        method=KNOCK_ON,
        columns=COLUMNS,
        rows=[_line(row, chained.get(carrier)) for carrier, row in every.items()],
    )


def _line(every: Row, chained: Row | None) -> list[str | int | float]:
    both = every["correlation"], chained["correlation"] if chained else None
    overall, without = ("-" if each is None else round(each, 3) for each in both)
    overlaps = every["turns"] - (chained["turns"] if chained else 0)
    return [every["carrier"], every["minimum"], every["turns"], overall, overlaps, without]
