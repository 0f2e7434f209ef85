"""Builds a dataset from a desk's own files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from forkyard.kit import BadInput, Imported, Progress, Unavailable
from forkyard.kit.wording import counted
from scenarios.precedent.analysis import sentence_model
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.importer.flights import FLIGHTS, connect
from scenarios.precedent.importer.history import CASES, History
from scenarios.precedent.importer.options import Options
from scenarios.precedent.importer.report import Report
from scenarios.precedent.importer.table import TableFile
from scenarios.precedent.procedures.handling import NEXT_CASE
from scenarios.precedent.schema.dataset import Desk, EmbedderName, ResolvedCase
from scenarios.precedent.simulation import cases
from scenarios.precedent.simulation.situations import situations

PRACTICE = "Practice (made up)"
# No real flight goes to these, so no real passenger is offered a made-up seat.
MADE_UP_AIRPORTS = "MADE-UP-A", "MADE-UP-B", "MADE-UP-C"
EMBEDDING_FROM = 0.1
PROGRESS_CASES = 25
_SEARCHED = {"sentence": "with a sentence model", "hashing": "by their words"}


def import_desk(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    progress("Reading the cases", 0)
    report = Report()
    tables = {name: TableFile(path, name, report.notes) for name, path in files.items()}
    history = History(tables["cases"].records(CASES), report)
    resolved = history.resolved
    if not (resolved or history.waiting):
        raise BadInput("cases has no case that is open or has an outcome.", code="bad_table")
    onward = tables.get("flights", tables["cases"]).records(FLIGHTS, needed="flights" in tables)
    waiting, flights = connect(history.waiting, onward, report)
    for table in tables.values():
        table.report_unread()
    figures = {"cases": len(resolved) + len(waiting), "resolved": len(resolved)}
    figures |= {"open": len(waiting), "flights": len(flights)}
    notice = "A case that is closed here with no stated outcome gets a simulated one."
    if not waiting:
        practice = _practice(resolved[-1], {flight.id for flight in flights})
        waiting, flights = [practice.case], flights + practice.flights
        notice += " The open case, its passengers and their flights are made up."
        report.notes.assumed(
            f"No case is open, so “{PRACTICE}” is added. It has the last case's cause, report and "
            "delay, with made-up passengers and flights."
        )
    desk = Desk(
        title=options.title,
        embedder=options.embedder,
        resolved=resolved,
        vectors=_vectors(options.embedder, resolved, progress),
        open=waiting,
        flights=flights,
    )
    return Imported(
        content=desk.packed(),
        title=desk.title,
        description=f"{counted(len(resolved), 'resolved case')}, "
        f"searched {_SEARCHED[desk.embedder]}.",
        credit="Its vectors are from all-MiniLM-L6-v2 (Apache 2.0 licence)."
        * (desk.embedder == "sentence"),
        notice=notice,
        figures={**figures, "embedder": desk.embedder},
        notes=report.finished(),
        presets=[NEXT_CASE],
    )


def _practice(like: ResolvedCase, taken: set[str]) -> cases.Incident:
    random = Random("practice")
    flights = [
        each for each in cases.timetable(random, MADE_UP_AIRPORTS, 90_001) if each.id not in taken
    ]
    case = cases.disruption(random, situations()[0], "usual", flights)
    facts = like.model_dump(include={"cause", "report", "delay"})
    return cases.Incident(case.model_copy(update=facts | {"reference": PRACTICE}), flights)


def _vectors(
    embedder: EmbedderName, resolved: Sequence[ResolvedCase], progress: Progress
) -> list[list[int]]:
    if embedder == "sentence":
        progress("Loading the sentence model", EMBEDDING_FROM / 2)
        try:
            sentence_model.embed("ready")
        except Unavailable as error:
            advice = "Import with --embedder hashing, or choose hashing in the upload."
            raise Unavailable(f"{error.detail} {advice}", code=error.code) from error
    vectors = []
    for done, case in enumerate(resolved):
        if done % PROGRESS_CASES == 0:
            share = EMBEDDING_FROM + (1 - EMBEDDING_FROM) * done / len(resolved)
            progress(f"Embedding {counted(len(resolved), 'case')}", share)
        vectors.append(list(vector(embedder, summary(case))))
    return vectors
