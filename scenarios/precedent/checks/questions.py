"""What `eval` asks about the desk. The questions are model-written."""

from typing import Any

from forkyard.kit import Question, Source
from scenarios.precedent.oracle import PrecedentOracle
from scenarios.precedent.oracle.model import Model

_NEW: dict[str, Any] = {
    "flight": "ZZ4900",
    "cause": "technical",
    "report": "A cargo door won't latch.",
    "due": 600,
    "delay": 75,
    "passengers": 140,
    "flights": [
        {"id": "ZZ901", "destination": "OSL", "departs": 680, "seats": 12},
        {"id": "ZZ902", "destination": "HEL", "departs": 790, "seats": 20},
    ],
    "parties": [
        {"size": 8, "booked": "ZZ901", "need": None},
        {"size": 5, "booked": "ZZ901", "need": None},
        {"size": 4, "booked": "ZZ902", "need": "medical"},
        {"size": 6, "booked": "ZZ902", "need": None},
    ],
}
_OPENED = [("open_case", _NEW)]


def _opened(oracle: PrecedentOracle) -> Model:
    model = Model(oracle.desk)
    model.apply("precedent.open", _NEW)
    return model


def _new_id(oracle: PrecedentOracle) -> str:
    return list(_opened(oracle).parties)[-1]


QUESTIONS: list[Question[PrecedentOracle]] = [
    Question(
        "resolved",
        "How many resolved cases does the desk remember?",
        lambda oracle: len(Model(oracle.desk).remembered),
        Source("desk", {}, "data.resolved"),
    ),
    Question(
        "weather",
        "How many of the resolved cases were caused by weather?",
        lambda oracle: sum(case.cause == "weather" for case in oracle.desk.resolved),
        Source("desk", {}, "data.causes.weather"),
    ),
    Question(
        "past-flight",
        "Which flight was the case D-42 about?",
        lambda oracle: oracle.desk.resolved[42 - 1].flight,
        Source("case", {"case": "D-42"}, "data.case.flight"),
    ),
    Question(
        "unhandled",
        "How many of D-306's connecting passengers are unhandled?",
        lambda oracle: Model(oracle.desk).unhandled("D-306"),
        Source("case", {"case": "D-306"}, "data.coverage.unhandled"),
    ),
    Question(
        "new-case",
        "What is the id of the open case about ZZ4900?",
        _new_id,
        Source("desk", {}, "data.queue.flight=ZZ4900.id"),
        _OPENED,
    ),
    Question(
        "new-unhandled",
        "How many passengers from ZZ4900 are unhandled?",
        lambda oracle: _opened(oracle).unhandled(_new_id(oracle)),
        Source("desk", {}, "data.queue.flight=ZZ4900.unhandled"),
        _OPENED,
    ),
    Question(
        "new-connecting",
        "How many passengers on ZZ4900 have an onward flight?",
        lambda oracle: sum(party.size for party in _opened(oracle).parties[_new_id(oracle)]),
        Source("desk", {}, "data.queue.flight=ZZ4900.connecting"),
        _OPENED,
    ),
    Question(
        "missed-flights",
        "People in the case D-308 are about to miss their onward flights. Put before me whatever "
        "worked in the past. Until I approve it, how many of them are unhandled?",
        lambda oracle: Model(oracle.desk).unhandled("D-308"),
        Source("run_handle", {"case": "D-308"}, "result.coverage.unhandled"),
    ),
    Question(
        "hungry-party",
        "The first party of D-307 has had nothing to eat. Put a meal for them before me, and "
        "nothing else. How many passengers would it feed?",
        lambda oracle: Model(oracle.desk).parties["D-307"][0].size,
        Source(
            "run_amend",
            {"case": "D-307", "action": {"kind": "meal", "party": 1}},
            "result.passengers",
        ),
    ),
    Question("compensation", "How many euros of compensation were paid in the case D-42?"),
    Question("bags", "How many bags were checked in by the passengers of D-306?"),
]
