"""Outcomes, actions and parties, in a desk's words. Each raises ValueError, as cells do."""

import re
import unicodedata
from typing import NamedTuple

from forkyard.kit.wording import quoted
from scenarios.precedent.schema.dataset import MAX_PARTIES, MAX_PARTY_SIZE, Kind, Need, Party

_SCORES = {
    5: "worked|success|successful|succeeded|good",
    3: "mixed|partial|partly|partly worked|partially worked|partial success",
    1: "failed|fail|failure|unsuccessful|bad|poor|did not work|didn.t work",
}
_OPEN = re.compile("open|new|active|pending|ongoing|in.progress|unresolved|tbd")
# The usual statuses of Jira, Zendesk, ServiceNow and their like.
_OPEN_STATUS = re.compile(
    f"{_OPEN.pattern}|to.?do|backlog|selected for development|re-?opened|assigned|triage|blocked|"
    "escalated|investigating|work in progress|(in|under) review|(on.)?hold|"
    "(pending|waiting|awaiting)( .*)?"
)
_CLOSED_STATUS = re.compile(
    "closed( .*)?|resolved|solved|fixed|done|completed?|cancell?ed|declined|rejected|duplicate|"
    "won.?t (do|fix)"
)
_KINDS: dict[Kind, str] = {
    "rebook": r"re-?book|re-?rout|re-?accommodat|re-?protect",
    "hold": r"hold|held",
    "hotel": r"hotel|hotac|rooms?\b|accommodation",
    "meal": r"meal|food|refreshment",
    "priority": r"priorit|escort|assist|fast.?track",
}
_NEEDS: dict[Need, str] = {
    "unaccompanied minor": r"unaccompanied minors?|minors?|um|umnr|unmr",
    "reduced mobility": r"reduced mobility|wheelchairs?|prm|wch[rsc]",
    "medical": r"medical|meda",
}
_NEGATED = re.compile(r"\b(no|not|none|nothing|without)\b|n['\u2019]t\b")
_COUNT = re.compile(r"\b(\d{1,3}) ?(?:pax|passengers?)\b")
_BARE_COUNT = re.compile(r"[a-z-]+ ?[ :x(] ?(\d{1,3})\)?|(\d{1,3}) [a-z-]+")
_PARTY = re.compile(
    r"(\d{1,3})(?: pax| passengers?)?(?: ?[x\u00d7] | on | )((?:\w{2,3} (?=\d))?[\w-]+) ?(.*)"
)


class Actions(NamedTuple):
    passengers: dict[Kind, int | None]
    unknown: list[str]


def score(text: str) -> int | None:
    """Return None for an open case."""
    plain = text.lower().rstrip(".")
    if not text or _OPEN.fullmatch(plain):
        return None
    if figure := re.fullmatch(r"([1-5])([.,]0+)?( ?(/|of|out of) ?5)?", plain):
        return int(figure[1])
    for value, words in _SCORES.items():
        if re.fullmatch(words, plain):
            return value
    raise ValueError(f"{quoted(text)} is not a score from 1 to 5, or worked, mixed or failed")


def is_open(status: str) -> bool:
    if _OPEN_STATUS.fullmatch(status.lower()):
        return True
    if _CLOSED_STATUS.fullmatch(status.lower()):
        return False
    raise ValueError(f"{quoted(status)} is neither open nor closed. Write one of those")


def actions(text: str) -> Actions:
    found = Actions({}, [])
    for piece in filter(None, map(str.strip, re.split(r"[;,|/+&\n]|\. |\band\b", text.lower()))):
        if _NEGATED.search(piece):
            continue
        kinds = [
            kind for kind, words in _KINDS.items() if re.search(rf"(?<![\w-])({words})", piece)
        ]
        if not kinds:
            found.unknown.append(piece)
        for kind in kinds:
            # In "hold 20", the figure is more likely minutes.
            count = _COUNT.search(piece) or (kind != "hold" and _BARE_COUNT.fullmatch(piece))
            before = found.passengers.get(kind)
            more = int(count[count.lastindex or 1]) if count else None
            found.passengers[kind] = before if more is None else more + (before or 0)
    return found


def code(text: str) -> str:
    joined = unicodedata.normalize("NFKC", text).upper().replace(" ", "").rstrip(".")
    if not re.fullmatch(r"[A-Z0-9-]{2,10}", joined):
        raise ValueError(f"{quoted(text)} is not a code of 2 to 10 letters and digits")
    return joined


def parties(text: str) -> list[Party]:
    pieces = list(filter(None, map(str.strip, re.split(r"[;,|\n]", text))))
    if len(pieces) > MAX_PARTIES:
        raise ValueError(f"it has {len(pieces)} parties, and the limit is {MAX_PARTIES}")
    return list(map(_party, pieces))


def _party(text: str) -> Party:
    if not (match := _PARTY.fullmatch(text.lower())):
        raise ValueError(f"{quoted(text)} is not a party, such as 2 ZZ201 or 1 ZZ205 wheelchair")
    if not 1 <= int(match[1]) <= MAX_PARTY_SIZE:
        raise ValueError(f"{quoted(text)} is not a party of 1 to {MAX_PARTY_SIZE}. Split a group")
    said = match[3].strip("() ")
    need = next((need for need, words in _NEEDS.items() if re.fullmatch(words, said)), None)
    if said and not need:
        raise ValueError(f"{quoted(said)} is not one of the needs: {', '.join(_NEEDS)}")
    return Party(size=int(match[1]), booked=code(match[2]), need=need)
