"""Has a model reword the advisories. The rider desk's text is kept where a check fails."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from forkyard.kit import Data, NoArguments, Run, procedure
from forkyard.kit.grounding import unheld
from forkyard.kit.wording import counted
from scenarios.transit.models.riders import Advisory
from scenarios.transit.tools.riders import rider_desk

MAX_WORDED = 24
MAX_ADVISORY_CHARS = 600
TASK = """\
Word this advisory for a subway rider's phone: friendly, and at most three short sentences. Quote \
`route` word for word, keep every warning, and add no fact."""


class Wording(Data):
    text: str


class Told(Data):
    rider: str
    text: str
    by: Literal["model", "script"]


class Advised(Data):
    summary: str
    advisories: list[Told]
    sources: dict[str, int] = Field(description="The step behind each figure.")


@procedure("Advise the riders", consults="A model words each rider's advisory")
def advise_riders(run: Run, _: NoArguments) -> Advised:
    """What each affected example rider is told, once a plan is approved."""
    desk = run.call(rider_desk)
    # Someone with no route gets the desk's own words, which nothing should soften.
    routed = [each for each in desk.data.advisories if each.itinerary][:MAX_WORDED]
    worded = dict(_reworded(run, desk.number, routed))
    told = [
        Told(
            rider=each.rider,
            text=worded.get(each.rider, each.text),
            by="model" if each.rider in worded else "script",
        )
        for each in desk.data.advisories
    ]
    checked = f" The model's wording passed for {counted(len(worded), 'rider')}." * run.has_model
    return Advised(
        summary=desk.summary + checked, advisories=told, sources={"advisories": desk.number}
    )


def _reworded(run: Run, step: int, advisories: list[Advisory]) -> Iterator[tuple[str, str]]:
    """Yield the rewordings that quote the rider's route and add no number to the advisory's."""
    briefs: list[dict[str, Any]] = [
        {"advisory": each.text, "route": each.itinerary and each.itinerary.text}
        for each in advisories
    ]
    replies = run.consult(TASK, briefs, Wording)
    for advisory, brief, reply in zip(advisories, briefs, replies, strict=True):
        text = reply.text.strip() if reply else ""
        if brief["route"] in text and len(text) <= MAX_ADVISORY_CHARS and not unheld(text, brief):
            run.say(text, {step: brief}, speaker=advisory.rider)
            yield advisory.rider, text
