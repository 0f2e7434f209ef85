"""What a model said in a run, as callers see it and bundles store it. The API calls it `talk`."""

from typing import Annotated

from pydantic import Field, StringConstraints

from forkyard.kit.models import Data

MAX_QUESTION_LENGTH = 2000
Question = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_LENGTH)
]


class Part(Data):
    text: str
    number: bool = Field(False, description="It is a number, or a name with a number in it.")
    step: int | None = Field(None, description="The step that holds it. Null is unverified.")


class Remark(Data):
    after_step: int = Field(description="How many steps the run had when it was begun.")
    speaker: str = Field("", description="Whom it is by or for, where a run has several models.")
    parts: list[Part] = Field(description="Plain text, once joined.")

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def unverified(self) -> list[str]:
        return [part.text for part in self.parts if part.number and part.step is None]


class Talk(Data):
    question: str | None = None
    model: str | None = Field(None, description="Its name. Null if none took part.")
    remarks: list[Remark] = []
    tokens: int = 0
    notice: str | None = Field(None, description="Why the model stopped, or a script took over.")
