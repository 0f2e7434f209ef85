"""Tools that write findings to memory and read them back."""

from typing import Any

from forkyard.kit import (
    Answer,
    Draft,
    NoArguments,
    NotInGraph,
    Reader,
    World,
    answered,
    tool,
    write_tool,
)
from forkyard.kit.wording import counted
from scenarios.transit.analysis import memory
from scenarios.transit.analysis.memory import MEMORY
from scenarios.transit.analysis.names import StationFinder, find_route
from scenarios.transit.analysis.state import State
from scenarios.transit.models import riders


@tool("Recall")
def recall(world: Reader, _: NoArguments) -> Answer[riders.Findings]:
    """Every finding, with its author, its window and what superseded it."""
    findings = MEMORY.findings(world)
    held = [each for each in findings if each.in_force]
    summary = f"{counted(len(findings), 'finding')}, {len(held) or 'none'} in force."
    return answered(summary, riders.Findings(findings=findings), held)


@write_tool("Remember a bus bridge")
def remember_bridge(world: World, report: riders.BridgeReport) -> Answer[riders.Findings]:
    """Record what share of its planned riders a bridge carried. It sizes the next shuttle."""
    state = State(world)
    route = find_route(report.route, state)
    about = [("Route", route)]
    draft = memory.bridge(
        report.carried_percent, state.sign(route), about, **_author_and_window(report)
    )
    return _remember(world, [draft])


@write_tool("Report an elevator")
def report_elevator(world: World, report: riders.ElevatorReport) -> Answer[riders.Findings]:
    """Record that a platform's elevator is out, or works again. Step-free routes follow it."""
    state = State(world)
    station = state.stations[StationFinder(state).find(report.station, "station")]
    routes = [find_route(report.route, state)] if report.route else station.routes
    if routes[0] not in station.routes:
        raise NotInGraph(f"The {state.sign(routes[0])} does not stop at {station.name}.")
    drafts = [
        memory.elevator(
            station.id,
            route,
            (station.name, state.sign(route)),
            report.working,
            **_author_and_window(report),
        )
        for route in routes
    ]
    return _remember(world, drafts)


@write_tool("Note something about a station")
def remember_note(world: World, report: riders.NoteReport) -> Answer[riders.Findings]:
    """Record a note for other people to read. No figure depends on it."""
    station = StationFinder(State(world)).find(report.station, "station")
    topic, about = repr((station, report.topic or report.text)), [("Station", station)]
    draft = MEMORY.draft(memory.NOTE, topic, report.text, about=about, **_author_and_window(report))
    return _remember(world, [draft])


def _author_and_window(report: riders.Report) -> dict[str, Any]:
    return {name: getattr(report, name) for name in riders.Report.model_fields}


def _remember(world: World, drafts: list[Draft]) -> Answer[riders.Findings]:
    findings = [MEMORY.remember(world, draft) for draft in drafts]
    closed = sum(len(each.supersedes) for each in findings)
    supersedes = f" It supersedes {counted(closed, 'finding')}." if closed else ""
    said = " ".join(each.text for each in findings)
    return answered(f"Remembered: {said}{supersedes}", riders.Findings(findings=findings))
