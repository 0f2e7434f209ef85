"""Each tool's figures: as the model has them, and as the step gave them."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from scenarios.precedent.oracle.model import Json, Model

ROUNDING = 0.501
"""FalkorDB's vectors are single precision, so a half may round either way."""


def _ranking(model: Model, sent: Json, shown: Sequence[Json]) -> list[list[str | int]]:
    """An exact scan, with the question's vector as the run sent it."""
    given = {each["id"]: each["similarity"] for each in shown}
    exact, ranked = model.similarities(sent["vector"]), []
    for name in sorted(exact, key=lambda each: -exact[each])[: sent["candidates"]]:
        close = name in given and abs(given[name] - exact[name]) < ROUNDING
        similarity, case = given[name] if close else round(exact[name]), model.remembered[name]
        if similarity >= sent["floor"] and case.closed < sent["before"]:
            rank = similarity + case.standing(sent["before"])
            ranked.append((rank, int(name.removeprefix("D-")), name, similarity))
    ranked.sort(reverse=True)
    return [[name, similarity, rank] for rank, _, name, similarity in ranked[: sent["most"]]]


def _rankings(model: Model, step: Json, *names: str) -> Json:
    queries, data = step["answer"]["queries"], step["answer"]["data"]
    asked = [each["parameters"] for each in queries if each["statement"] == "precedent.recall"]
    found = {
        name: _ranking(model, sent, data[name]) for name, sent in zip(names, asked, strict=False)
    }
    return {name: found.get(name, []) for name in names}


def _shown(data: Json, *names: str) -> Json:
    return {name: [[p["id"], p["similarity"], p["rank"]] for p in data[name]] for name in names}


def _file(model: Model, step: Json) -> Json:
    name = step["answer"]["data"]["case"]["id"]
    going = {model.flights[party.booked]["destination"] for party in model.parties[name]}
    return {
        "unhandled": model.unhandled(name),
        "lacks": model.lacks(name),
        "seats": {k: v["seats"] for k, v in model.flights.items() if v["destination"] in going},
    }


def _file_shown(data: Json) -> Json:
    return {
        "unhandled": data["coverage"]["unhandled"],
        "lacks": [party["lacks"] for party in data["coverage"]["parties"]],
        "seats": {flight["id"]: flight["seats"] for flight in data["flights"]},
    }


def _advised(model: Model, step: Json) -> Json:
    """Take the actions that the run chose, one after another, and count those that fit."""
    data, trial, fitting = step["answer"]["data"], deepcopy(model), 0
    for each in data["advice"]:
        if trial.fits(data["case"], each["action"]):
            trial.take(data["case"], each["action"])
            fitting += 1
    return {"actions_that_fit": fitting, "unhandled_after": trial.unhandled(data["case"])}


def _checked(model: Model, step: Json) -> Json:
    name, action = step["answer"]["data"]["case"], step["arguments"]["action"]
    helped = [
        party.size
        for number, party in enumerate(model.parties[name], 1)
        if number == action["party"] or (not action["party"] and party.flight == action["flight"])
    ]
    return {"fits": model.fits(name, action), "passengers": sum(helped)}


def _closed(model: Model, step: Json) -> Json:
    return {"resolved": step["answer"]["data"]["case"]["id"] in model.remembered}


FIGURES: dict[str, tuple[Callable[[Model, Json], Json], Callable[[Json], Json]]] = {
    "case": (_file, _file_shown),
    "recall": (
        lambda model, step: {
            "indexed": len(model.remembered),
            **_rankings(model, step, "precedents"),
        },
        lambda data: {"indexed": data["indexed"], **_shown(data, "precedents")},
    ),
    "what_changed": (
        lambda model, step: _rankings(model, step, "before", "after"),
        lambda data: _shown(data, "before", "after"),
    ),
    "propose": (
        _advised,
        lambda data: {
            "actions_that_fit": len(data["advice"]),
            "unhandled_after": data["unhandled_after"],
        },
    ),
    "check_action": (_checked, lambda data: {"fits": True, "passengers": data["passengers"]}),
    "close_case": (_closed, lambda data: {"resolved": data["case"]["status"] == "resolved"}),
}
