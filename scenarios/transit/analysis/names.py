"""Finds the route or station that a person means."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from forkyard.kit import Reader, Row, Suggestion, UnknownName, lazy, suggest
from scenarios.transit.analysis.state import State
from scenarios.transit.models.wording import without_direction
from scenarios.transit.queries import reads

MAX_SUGGESTIONS = 8

_SHORT_FORMS = {
    "av": "ave avenue avs aves avenues",
    "st": "street sts streets saint",
    "blvd": "boulevard",
    "pkwy": "parkway",
    "hwy": "highway",
    "rd": "road rds roads",
    "pl": "place",
    "sq": "square",
    "pk": "park",
    "ctr": "center centre",
    "hts": "heights",
    "jct": "junction",
    "ft": "fort",
    "mt": "mount",
    "e": "east",
    "w": "west",
    "1": "first",
    "2": "second",
    "3": "third",
    "4": "fourth",
    "5": "fifth",
    "6": "sixth",
    "7": "seventh",
    "8": "eighth",
    "9": "ninth",
}
_SHORTENED = {word: short for short, words in _SHORT_FORMS.items() for word in words.split()}


def _words(name: str) -> list[str]:
    folded = unicodedata.normalize("NFKD", name).casefold()
    plain = re.sub(r"[\u0300-\u036f'\u2019]", "", folded)
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", plain)
    return [_SHORTENED.get(word, word) for word in re.findall(r"[^\W_]+", plain)]


def _key(name: str) -> str:
    return " ".join(_words(name))


def find_routes(name: str, state: State) -> list[str]:
    """Find the routes that a name means. Several may have one sign."""
    routes = state.routes
    wanted = " ".join(word for word in _words(name) if word not in ("the", "train", "line"))

    def names_of(route: Row) -> list[str]:
        signs = route["label"], without_direction(route["label"]), state.sign(route["id"])
        return [route["id"], *signs, route["name"], *route["aliases"]]

    matches = (
        [r for r in routes if name == r["id"]]
        or [r for r in routes if _key(name) == _key(r["label"])]
        or [r for r in routes if name.casefold() == r["id"].casefold()]
        or [r for r in routes if {wanted, _key(name)} & set(map(_key, names_of(r)))]
    )
    if matches:
        return [route["id"] for route in matches]
    # Signs are a letter or two, too short to rank by spelling. Offer those that the name mentions.
    mentioned = [r for r in routes if r["label"].casefold() in (*wanted.split(), *wanted[:2])]
    suggestions = _offer_routes(mentioned) or suggest(name, _offer_routes(routes))
    raise UnknownName(name, suggestions[:MAX_SUGGESTIONS], argument="routes")


def find_route(name: str, state: State) -> str:
    first, *others = found = find_routes(name, state)
    if others:
        offered = _offer_routes([route for route in state.routes if route["id"] in found])
        raise UnknownName(name, offered[:MAX_SUGGESTIONS], argument="routes")
    return first


def _offer_routes(routes: list[Row]) -> list[Suggestion]:
    return [
        Suggestion(value=r["id"], label=r["label"] + f" ({r['name']})" * (r["name"] != r["label"]))
        for r in routes
    ]


class StationFinder:
    def __init__(self, state: State) -> None:
        self._state = state

    def find(self, name: str, argument: str, *scopes: Collection[str], where: str = "") -> str:
        """Find one station, trying each scope in order. `where` names the scopes in errors."""
        scopes = scopes or (self._state.stations,)
        if any(name in scope for scope in scopes):
            return name
        elsewhere: list[str] = []
        for matches, exact in self._matches(name):
            for scope in scopes:
                found = [station for station in matches if station in scope]
                if len(found) == 1:
                    return found[0]
                if found:
                    raise UnknownName(name, self._offer(found), argument=argument)
            if exact:
                elsewhere = elsewhere or matches
        known = [Suggestion(value=k, label=self._state.stations[k].name) for k in sorted(scopes[0])]
        suggestions = self._offer([near.value for near in suggest(name, known)])
        summary = f"“{name}” is not on the {where}." if elsewhere else ""
        raise UnknownName(name, suggestions, argument=argument, summary=summary)

    def _matches(self, name: str) -> Iterator[tuple[list[str], bool]]:
        """Yield the matching stations and whether they match exactly, strictest reading first."""
        if name in self._state.stations:
            yield [name], True
            return
        if by_id := self._names.by_stop_id.get(name.upper()):
            yield by_id, True
            return
        if not (wanted := _key(name)):
            return
        whole = [key for key, (names, _) in self._names.spellings.items() if wanted in names]
        yield whole, True
        if not whole and (lined := re.fullmatch(r"(.+)\(([^()]+)\)", name.strip())):
            yield from self._on_lines(*lined.groups())
        yield [key for key, (_, parts) in self._names.spellings.items() if wanted in parts], False
        # Broadway is a station, so on the L it doesn't stand for Broadway Junction.
        if not whole:
            words = set(wanted.split())
            joined = {key: " ".join(parts) for key, (_, parts) in self._names.spellings.items()}
            yield [key for key, text in joined.items() if words.issubset(text.split())], False

    def _on_lines(self, name: str, lines: str) -> Iterator[tuple[list[str], bool]]:
        """Match a name such as “8 Av (L)”: the station of that name at which the L stops."""
        wanted = set(_words(lines))
        for matches, _ in self._matches(name):
            yield [key for key in matches if wanted <= self._signs(key)], False

    def _signs(self, key: str) -> set[str]:
        routes = self._state.stations[key].routes
        return {word for route in routes for word in _words(f"{route} {self._state.bullet(route)}")}

    @lazy
    def _names(self) -> "_Names":
        return self._state.graph.once_per_template(_read_names)

    def _offer(self, keys: list[str]) -> list[Suggestion]:
        return [Suggestion(value=k, label=self._state.label(k)) for k in keys[:MAX_SUGGESTIONS]]


class _Names(NamedTuple):
    by_stop_id: dict[str, list[str]]
    spellings: dict[str, tuple[set[str], set[str]]]
    """Each station's whole names, and their parts: Grand Central-42 St has two."""


def _read_names(template: Reader) -> _Names:
    state, found = State(template), _Names({}, {})
    for row in sorted(template.read(reads.STATION_NAMES), key=lambda row: row["id"]):
        names = {*row["names"], state.stations[row["id"]].name, state.label(row["id"])}
        parts = {part for name in row["names"] for part in re.split(r"[-/()]", name)}
        found.spellings[row["id"]] = set(map(_key, names)), set(map(_key, parts))
        for stop_id in set(map(str.upper, row["stop_ids"])):
            found.by_stop_id.setdefault(stop_id, []).append(row["id"])
    return found
