"""A desk's cases, from the rows of its file."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from forkyard.kit.tables import Columns, Record, times
from forkyard.kit.wording import counted, quoted
from scenarios.precedent.analysis import wording
from scenarios.precedent.importer import cells, phrases
from scenarios.precedent.importer.options import MAX_OPEN, MAX_RESOLVED
from scenarios.precedent.importer.report import Report
from scenarios.precedent.importer.table import place
from scenarios.precedent.schema.dataset import (
    MAX_LABEL,
    MAX_PASSENGERS,
    MAX_PROSE,
    Disruption,
    OpenCase,
    Outcome,
    ResolvedCase,
    Tried,
)

CASES = Columns(
    {
        "flight": "flight flightnumber flightno flightnum flightid flt fltno inboundflight inbound",
        "cause": "cause delaycause causeofdelay reason delayreason disruptiontype category type",
        "delay": "announceddelay delayannounced initialdelay estimateddelay expecteddelay delay "
        "delayminutes delaymins delaymin delayhours arrivaldelay arrdelay minuteslate",
        "outcome": "score outcomescore rating outcome result",
        "reference": "reference ref caseref casereference caseid casenumber caseno case id "
        "incidentid ticket",
        "report": "report stationreport description details summary situation whathappened",
        "due": "scheduledarrival scheduledarrivaltime schedarrival schedarr sta due scheduled "
        "scheduledtime arrival arrivaltime",
        "date": "date flightdate",
        "passengers": "passengers pax totalpassengers totalpax passengercount paxcount onboard "
        "passengersonboard paxonboard",
        "connecting": "connecting connectingpassengers connectingpax connections connpax "
        "transferpassengers transferpax transfers",
        "priority": "prioritypassengers prioritypax priority priorities specialassistance",
        "actions": "actions actionstaken action actiontaken",
        "final_delay": "finaldelay actualdelay delayfinal delayactual finaldelayminutes "
        "actualdelayminutes",
        # Beside a score, a column named outcome holds words.
        "note": "note notes outcomenote outcomenotes comment comments remarks outcome result",
        "parties": "parties bookings",
        "status": "status casestatus",
    },
    required=("flight", "cause", "delay", "outcome"),
    joined=("note",),
    literal=("cause",),
)
_IN_HOURS = re.compile(r"(?<![a-z:])(h|hrs)(?![a-z:])|hours(?!.*min)", re.IGNORECASE)


class OpenRow(NamedTuple):
    """An open case whose parties name their flights as the file does."""

    case: OpenCase
    record: Record


class History:
    def __init__(self, records: Sequence[Record], report: Report) -> None:
        self.resolved: list[ResolvedCase] = []
        self.waiting: list[OpenRow] = []
        self._report, self._causes = report, dict[str, str]()
        seen = set()
        for record in records:
            # With no reference, two equal rows may be cases of different days.
            content = tuple(record[each] for each in CASES.spellings)
            if content in seen and record["reference"]:
                report.add("repeated", place(record))
            else:
                seen.add(content)
                self._take(record)
            if len(self.resolved) > MAX_RESOLVED or len(self.waiting) > MAX_OPEN:
                limit = f"{MAX_RESOLVED:,} resolved cases and {MAX_OPEN:,} open ones"
                raise record.fault("outcome", f"a desk takes {limit}. Keep the latest")

    def _take(self, record: Record) -> None:
        mention = partial(self._report.add, where=place(record))
        score, is_open = record.read("outcome", phrases.score), None
        if record["status"]:
            is_open = record.read("status", phrases.is_open)
        if score is None and is_open is False:
            mention("no_outcome")
            return
        parties = record.read("parties", phrases.parties)
        booked = sum(party.size for party in parties)
        needy = sum(party.size for party in parties if party.need)
        priority = record.optional("priority", cells.people)
        connecting = record.optional("connecting", cells.people)
        if score is None or is_open:
            mention("no_parties", when=not parties)
            differs = connecting not in (None, booked) or priority not in (None, needy)
            mention("by_parties", when=differs)
            ended = score or any(record[each] for each in ("actions", "final_delay", "note"))
            mention("still_open", when=ended)
            facts = self._facts(record, booked, "parties")
            case = OpenCase(**dict(facts), reference=self._reference(record), parties=parties)
            self.waiting.append(OpenRow(case, record))
            return
        mention("no_connecting", when=connecting is None and not parties)
        priority = needy if priority is None else priority
        connecting = max(booked, priority) if connecting is None else connecting
        facts = self._facts(record, connecting, "connecting")
        outcome = Outcome(score=score, final_delay=self._final_delay(record))
        mention("worded", when=not record["outcome"][0].isdigit())
        mention("composed", when=not record["note"])
        note = self._prose(record, record["note"] or _note(record, facts, connecting, outcome))
        tried = list(self._tried(record, score, connecting or facts.passengers, priority))
        self.resolved.append(
            ResolvedCase(
                **dict(facts),
                reference=self._reference(record),
                connecting=connecting,
                priority=priority,
                outcome=outcome.model_copy(update={"note": note, "tried": tried}),
            )
        )

    def _facts(self, record: Record, connecting: int, counted_in: str) -> Disruption:
        passengers = record.optional("passengers", cells.people)
        if passengers is not None and connecting > passengers:
            raise record.fault(counted_in, f"{connecting} connect, but {passengers} are on board")
        due = record.optional("due", times.moment)
        self._report.add("no_passengers", place(record), passengers is None)
        self._report.add("no_due", place(record), due is None)
        self._report.add("zoned", place(record), due and due.offset is not None)
        cause = record.read("cause", _label)
        same = unicodedata.normalize("NFKC", cause).casefold().rstrip(".")
        return Disruption(
            flight=record.read("flight", _label),
            cause=self._causes.setdefault(same, cause),
            report=self._prose(record, record["report"]),
            due=due.minutes if due else 0,
            delay=_delay(record, "delay"),
            passengers=passengers or connecting,
        )

    def _reference(self, record: Record) -> str | None:
        like_an_id = re.fullmatch(r"D-[1-9]\d*", record["reference"])
        self._report.add("like_an_id", place(record), like_an_id)
        return record.optional("reference", _label)

    def _prose(self, record: Record, text: str) -> str:
        self._report.add("cut", place(record), len(text) > MAX_PROSE)
        return text[:MAX_PROSE].strip()

    def _final_delay(self, record: Record) -> int | None:
        if not record["final_delay"]:
            self._report.add("no_final_delay", place(record))
            return None
        if re.fullmatch(r"[-\u2212][\d:.,]+", record["final_delay"]):
            self._report.add("early", place(record))
            return 0
        return _delay(record, "final_delay")

    def _tried(self, record: Record, score: int, everyone: int, priority: int) -> Iterator[Tried]:
        actions = phrases.actions(record["actions"])
        for words in actions.unknown:
            self._report.add("unknown_action", quoted(words))
        for kind, count in actions.passengers.items():
            self._report.add("by_score", place(record))
            self._report.add("uncounted", place(record), count is None)
            if count is None:
                count = priority if kind == "priority" and priority else everyone
            if count > MAX_PASSENGERS:
                raise record.fault("actions", f"{kind} is for over {MAX_PASSENGERS} passengers")
            yield Tried.by_score(kind, count, score)


def _label(text: str) -> str:
    if not 1 <= len(text) <= MAX_LABEL:
        raise ValueError(f"{quoted(text)} is not text of 1 to {MAX_LABEL} characters")
    return " ".join(text.split())


def _delay(record: Record, column: str) -> int:
    in_hours = _IN_HOURS.search(record.table.headers[column]) is not None
    return record.read(column, partial(cells.delay, in_hours=in_hours))


def _note(record: Record, facts: Disruption, connecting: int, outcome: Outcome) -> str:
    """Compose a note from the row alone, with nothing assumed and its own words for actions."""
    if record["due"] and record["connecting"]:
        note = wording.outcome_note(facts, connecting, outcome)
    else:
        late = counted(facts.delay, "minute")
        note = f"{facts.flight} was announced {late} late ({facts.cause})."
    return f"{note} Actions: {record['actions'].rstrip('.')}." if record["actions"] else note
