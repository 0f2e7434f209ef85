"""What `eval` asks about the rescue exercise. The questions are model-written."""

from typing import Any

from forkyard.kit import Question, Source
from scenarios.rescue.oracle import RescueOracle
from scenarios.rescue.oracle.model import START, Model

_TEAM, _WORKSITE, _MINUTES, _SILENCE = "XSA11", "B-6", 300, 145
_CLAIM: dict[str, Any] = {"team": _TEAM, "worksite": _WORKSITE, "minutes": _MINUTES}
_GONE_DARK = [
    ("claim", _CLAIM),
    ("radio", {"team": _TEAM, "working": False}),
    ("advance", {"minutes": _SILENCE}),
]


def _way(oracle: RescueOracle, team: str, worksite: str) -> int:
    return oracle.roads.metres(oracle.bases[team], worksite)


def _first_choice(oracle: RescueOracle, team: str) -> str:
    return min(oracle.triage, key=lambda site: (oracle.triage[site], _way(oracle, team, site)))


def _gone_dark(oracle: RescueOracle) -> Model:
    model = Model(oracle.triage, oracle.bases)
    model.apply("rescue.claim", _CLAIM | {"role": "lead", "metres": _way(oracle, _TEAM, _WORKSITE)})
    model.apply("rescue.radio", {"team": _TEAM, "working": False})
    model.apply("rescue.tick", {"to": START + _SILENCE})
    return model


def _waiting(oracle: RescueOracle) -> str:
    (worksite,) = _gone_dark(oracle).queue
    return worksite


def _silent_minutes(oracle: RescueOracle) -> int:
    model = _gone_dark(oracle)
    return model.minute - model.teams[_TEAM].heard


def _expiry(oracle: RescueOracle) -> int:
    (lease,) = _gone_dark(oracle).leases.values()
    return lease.expires


QUESTIONS: list[Question[RescueOracle]] = [
    Question(
        "first-choice",
        "Of the most urgent worksites, which is nearest to XWT11 along the streets?",
        lambda oracle: _first_choice(oracle, "XWT11"),
        Source("choose_worksites", {"teams": ["XWT11"]}, "data.choices.0.worksite"),
    ),
    Question(
        "nearest-urgent",
        "How many metres of street lie between XJS13 and the nearest of the most urgent worksites?",
        lambda oracle: _way(oracle, "XJS13", _first_choice(oracle, "XJS13")),
        Source("choose_worksites", {"teams": ["XJS13"]}, "data.choices.0.metres"),
    ),
    Question(
        "distance",
        "How many metres is XCF10 from the worksite E-4, along the streets?",
        lambda oracle: _way(oracle, "XCF10", "E-4"),
        Source("survey", {"teams": ["XCF10"]}, "data.options.XCF10.worksite=E-4.metres"),
    ),
    Question(
        "waiting",
        "Which worksite is waiting for a person to reassign it?",
        _waiting,
        Source("board", {}, "data.queue.0.worksite"),
        _GONE_DARK,
    ),
    Question(
        "silence",
        f"For how many minutes has {_TEAM} been silent?",
        _silent_minutes,
        Source("find_relief", {}, "data.offers.0.silent_minutes"),
        _GONE_DARK,
    ),
    Question(
        "relief",
        "How many metres is the nearest free team from the silent lead's worksite?",
        lambda oracle: min(_way(oracle, each, _WORKSITE) for each in oracle.bases.keys() - {_TEAM}),
        Source("find_relief", {}, "data.offers.0.metres"),
        _GONE_DARK,
    ),
    Question(
        "expiry",
        f"At which minute of the exercise clock does {_TEAM}'s lease expire?",
        _expiry,
        Source("board", {}, f"data.teams.id={_TEAM}.lease.expires"),
        _GONE_DARK,
    ),
    Question(
        "lost-radio",
        "XWT11 goes to D-2, finds 3 people alive, and its radio dies before it can say so. Play "
        "that out, with XKR16 as the relief. How many metres did XWT11 travel to get there?",
        lambda oracle: _way(oracle, "XWT11", "D-2"),
        Source(
            "run_late_message",
            {"team": "XWT11", "worksite": "D-2", "live": 3, "relief": "XKR16"},
            "result.lease.metres",
        ),
    ),
    Question(
        "scramble",
        "XGB15, XSN18 and XVN19 have just arrived. Let them all choose and claim at once, again "
        "and again until each has a worksite. Which worksite does XGB15 try first?",
        lambda oracle: _first_choice(oracle, "XGB15"),
        Source(
            "run_swarm",
            {"teams": ["XGB15", "XSN18", "XVN19"]},
            "result.rounds.0.claims.team=XGB15.worksite",
        ),
    ),
    Question("dogs", "How many search dogs does XSA11 have?"),
    Question("temperature", "What is the air temperature at C-5, in degrees Celsius?"),
]
