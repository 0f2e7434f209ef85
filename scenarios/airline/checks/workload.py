"""What load tests do in an airline's sandbox."""

from forkyard.kit import NoArguments, Reader, ToolCall, Workload
from scenarios.airline.analysis.day import Day
from scenarios.airline.models import requests
from scenarios.airline.queries import reads
from scenarios.airline.queries.writes import NOTE
from scenarios.airline.tools.changes import disrupt, note
from scenarios.airline.tools.delays import fragile_hand_offs, why_late
from scenarios.airline.tools.plans import check, find_plans, try_plan

LOAD_TEST_NOTES = 1000
BURDENED_AIRPORTS = 3


def workload(world: Reader) -> Workload:
    day = Day(world)
    flight = next(iter(day.flights))
    origins = [each.origin for each in day.flights.values()]
    busiest = sorted(day.airports, key=origins.count, reverse=True)[:BURDENED_AIRPORTS]
    return Workload(
        read=reads.FLIGHT,
        read_parameters={"id": flight},
        write=NOTE,
        marked=lambda marker: requests.Noting(text=marker),
        markers=reads.NOTES,
        glance=ToolCall(why_late, requests.WhichFlight(flight=flight)),
        changes=[
            ToolCall(note, requests.Noting(text=f"Example note {n}"))
            for n in range(LOAD_TEST_NOTES)
        ],
        burden=[
            ToolCall(disrupt, requests.Disruption(kind="airport", target=code, minutes=120))
            for code in busiest
        ],
        heavy=[
            ToolCall(find_plans, requests.Search()),
            ToolCall(fragile_hand_offs, requests.Probe(minutes=180)),
            ToolCall(check, NoArguments()),
            ToolCall(try_plan, requests.PlanRequest()),
        ],
    )
