"""What a load test reads and writes."""

from forkyard.kit import NoArguments, Reader, ToolCall, Workload
from scenarios.precedent.analysis import cases
from scenarios.precedent.models.requests import MAX_RECALLED, NewCase, Question, Since, WhichCase
from scenarios.precedent.queries import reads
from scenarios.precedent.queries.writes import OPEN
from scenarios.precedent.schema.dataset import Party
from scenarios.precedent.tools.lifecycle import open_case
from scenarios.precedent.tools.reading import case, desk
from scenarios.precedent.tools.recalling import recall, what_changed

LOAD_TEST_CASES = 1000


def example_case(report: str, delay: int = 60, parties: list[Party] | None = None) -> NewCase:
    return NewCase(
        flight="ZZ4100",
        cause="example",
        report=report,
        due=600,
        delay=delay,
        passengers=120,
        parties=parties or [],
    )


def workload(world: Reader) -> Workload:
    first = cases.find_case(world, "D-1")["id"]
    return Workload(
        read=reads.CASE,
        read_parameters={"id": first},
        write=OPEN,
        marked=example_case,
        markers=reads.REPORTS,
        glance=ToolCall(case, WhichCase(case=first)),
        changes=[
            ToolCall(open_case, example_case(f"Example {n}.")) for n in range(LOAD_TEST_CASES)
        ],
        heavy=[
            ToolCall(desk, NoArguments()),
            ToolCall(recall, Question(case=first, most=MAX_RECALLED)),
            ToolCall(what_changed, Since(case=first)),
        ],
    )
