"""Which numbers a model's text states, and which of them an answer holds."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_UNITS.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9}
_WORD, _SCALE = (f"(?:{'|'.join(names)})\\b" for names in (_WORDS, _SCALES))

# In order: the number of a list's item, a name such as D-305, a time, and an amount.
_TOKEN = re.compile(
    rf"""(?P<item>^[ \t]*\d{{1,2}}[.)](?=\s))
    | (?P<name>\b[^\W\d_]{{1,8}}-?\d+[^\W_]*)
    | (?P<time>(?<!\d)\d{{1,2}}:[0-5]\d(?!\d))
    | (?P<amount>
        (?: (?:(?<![\w)%])[-\N{{MINUS SIGN}}])?(?:\d{{1,3}}(?:,\d{{3}}(?!\d))+|\d+)(?:\.\d+)?
          | \b{_WORD}(?:-{_WORD})? | \ba(?=\ {_SCALE}) )
        (?:\ ?{_SCALE})* )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MAX_AMOUNT_LENGTH = 24
_LIST_LENGTHS = 60, 25, 12, 6, 3, 1
_MAX_TEXT_LENGTH = 600


@dataclass(frozen=True)
class StatedNumber:
    """A number in a text, or a name with a number in it."""

    start: int
    end: int
    value: Decimal | str


def stated(text: str) -> Iterator[StatedNumber]:
    for match in _TOKEN.finditer(text):
        token = match[0].casefold()
        # "No one" and "the one that" count nothing.
        if match["item"] or token == "one":
            continue
        value: Decimal | str = token
        if match["time"]:
            value = Decimal(int(token[:-3]) * 60 + int(token[-2:]))
        elif match["amount"] and len(token) <= _MAX_AMOUNT_LENGTH:
            value = _amount(token)
        yield StatedNumber(match.start(), match.end(), value)


def _amount(token: str) -> Decimal:
    digits = re.match(r"-?[\d.]+", token.replace(",", "").replace("\N{MINUS SIGN}", "-"))
    words = re.findall(r"[a-z]+", token)
    value = Decimal(digits[0] if digits else sum(_WORDS.get(w, w == "a") for w in words))
    for word in words:
        value *= _SCALES.get(word, 1)
    return value


class KnownNumbers:
    """Every number in some JSON: its values, those in its texts, and the lengths of its lists."""

    def __init__(self, facts: Any) -> None:
        self._values = set(_values(facts))

    def __contains__(self, number: StatedNumber) -> bool:
        """A fraction may be rounded, and a fall may lose its sign. Nothing else may change."""
        value = number.value
        if value in self._values or isinstance(value, str):
            return value in self._values
        return any(
            each.quantize(value, ROUND_HALF_UP) in (value, -abs(value))
            for each in self._values
            if isinstance(each, Decimal) and abs(abs(each) - abs(value)) < 1
        )


def _values(facts: Any) -> Iterator[Decimal | str]:
    if isinstance(facts, str):
        yield from (each.value for each in stated(facts))
    elif isinstance(facts, int | float) and not isinstance(facts, bool):
        yield Decimal(str(facts))
    elif isinstance(facts, Mapping):
        for each in facts.items():
            yield from (*_values(each[0]), *_values(each[1]))
    elif isinstance(facts, list):
        if not (facts and _is_count(facts[-1])):
            yield Decimal(len(facts))
        for each in facts:
            yield from _values(each)


def unheld(text: str, facts: Any) -> list[str]:
    """The numbers in a text that these facts don't hold."""
    known = KnownNumbers(facts)
    return [text[each.start : each.end] for each in stated(text) if each not in known]


def brief(facts: Any, characters: int) -> Any:
    """JSON with its lists cut until it fits, as a model is shown it."""
    for max_items in _LIST_LENGTHS:
        if len(compact(short := _cut(facts, max_items))) <= characters:
            return short
    return compact(short)[:characters]


def compact(facts: Any) -> str:
    return json.dumps(facts, ensure_ascii=False, separators=(",", ":"))


def _cut(facts: Any, max_items: int) -> Any:
    if isinstance(facts, str):
        return (
            facts
            if len(facts) <= _MAX_TEXT_LENGTH
            else facts[:_MAX_TEXT_LENGTH].rsplit(" ", 1)[0] + "…"
        )
    if isinstance(facts, Mapping):
        return {name: _cut(each, max_items) for name, each in facts.items()}
    if isinstance(facts, list):
        kept = [_cut(each, max_items) for each in facts[:max_items]]
        return kept if len(facts) <= max_items else [*kept, f"… {len(facts)} in all"]
    return facts


def _is_count(last: Any) -> bool:
    return isinstance(last, str) and last.startswith("… ")
