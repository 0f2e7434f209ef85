"""What a load test reads and writes."""

from forkyard.kit import NoArguments, Reader, ToolCall, Workload
from scenarios.rescue.analysis.reports import with_id
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.requests import Choosers, Report, Sequel, WhichMinute, WhichReport
from scenarios.rescue.queries import reads
from scenarios.rescue.queries.reports import REPORT
from scenarios.rescue.tools.dispatching import choose_worksites
from scenarios.rescue.tools.explaining import known_at, why
from scenarios.rescue.tools.overview import district
from scenarios.rescue.tools.policies import compare_policies
from scenarios.rescue.tools.reporting import report

LOAD_TEST_REPORTS = 1000


def workload(world: Reader) -> Workload:
    state = ExerciseState(world)
    team, worksite = next(iter(state.teams)), next(iter(state.worksites))

    def saying(message: str) -> Report:
        return Report(team=team, worksite=worksite, message=message)

    return Workload(
        read=reads.WORKSITE,
        read_parameters={"id": worksite},
        write=REPORT,
        marked=lambda marker: with_id(saying(marker)),
        markers=reads.MESSAGES,
        glance=ToolCall(why, WhichReport()),
        changes=[ToolCall(report, saying(f"example-{n}")) for n in range(LOAD_TEST_REPORTS)],
        heavy=[
            ToolCall(district, NoArguments()),
            ToolCall(known_at, WhichMinute()),
            ToolCall(choose_worksites, Choosers(teams=list(state.teams))),
            ToolCall(compare_policies, Sequel(reports=[saying("example")])),
        ],
    )
