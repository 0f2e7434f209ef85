"""A refusal of arguments is in words that a form can show."""

import pytest
from pydantic import AwareDatetime, Field, field_validator

from forkyard.errors import BadInput
from forkyard.kit import Arguments
from forkyard.kit.models import parse


class Form(Arguments):
    when: AwareDatetime | None = None
    code: str = Field("A", pattern="^[A-Z]+$")
    count: int = Field(1, ge=1)

    @field_validator("count")
    @classmethod
    def _is_odd(cls, count):
        if count % 2 == 0:
            raise ValueError("give an odd number")
        return count


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"when": "2026-03-01T08:00"}, "when: give a date and a time with its zone"),
        ({"when": "last March"}, "when: give a date and a time, such as"),
        ({"code": "a"}, "code: this is not written in the expected form"),
        ({"count": 0}, "count: give 1 or more"),
        ({"count": 2}, "count: give an odd number"),
        ({"count": "many"}, "count: give a whole number"),
    ],
)
def test_no_validators_words_reach_a_person(sent, words):
    with pytest.raises(BadInput, match=f"^{words}"):
        parse(Form, sent)
