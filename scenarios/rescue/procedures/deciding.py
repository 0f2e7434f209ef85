"""How every run begins and ends: the clock held still, and what waits put before a person."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from forkyard.kit import BadInput, Data, Done, NoArguments, Run, procedure
from forkyard.kit.models import dump
from forkyard.kit.wording import clock, counted
from scenarios.rescue.models.answers import Offer, Offers, Outcome, Proposal, Standing
from scenarios.rescue.models.changes import Keeping, Reassigning, SettlingWithCount
from scenarios.rescue.models.requests import Relief, Speed
from scenarios.rescue.models.world import Alert, Board, Count
from scenarios.rescue.queries.decisions import KEEP, REASSIGN, SETTLE
from scenarios.rescue.tools.clock import play, tick
from scenarios.rescue.tools.dispatching import find_relief, say_offer
from scenarios.rescue.tools.overview import board


@contextmanager
def paused(run: Run, *, after_the_end: bool = False) -> Iterator[int]:
    """Gives the minute. A tick between two steps would make them disagree."""
    now = run.call(tick, title="Read the clock").data.clock
    if now.ended and not after_the_end:
        raise BadInput("This exercise has ended. Reset the sandbox for a new one.")
    if not now.speed:
        yield now.minute
        return
    yield run.call(play, Speed(speed=0), title="Pause").data.clock.minute
    run.call(play, Speed(speed=now.speed), title="Play on")


TASK = """\
You assist the coordinator of a rescue exercise, who alone decides. Of the proposals, name the \
title of the one to take first, and say why in two sentences. Word of survivors comes before all."""


class Counsel(Data):
    first: str
    why: str


@procedure("Review what waits", consults="A model says what to decide first, and why")
def review(run: Run, _: NoArguments) -> Outcome:
    """Put each silent lead's worksite and each alert before a person."""
    with paused(run, after_the_end=True):
        end = Conclusion(run)
        if end.proposals:
            _take_counsel(run, end)
    return Outcome(**end.outcome(end.seen.summary))


def _take_counsel(run: Run, end: "Conclusion") -> None:
    alerts, offers = list(map(dump, end.seen.data.alerts)), list(map(dump, end.offers))
    titles = [each.title for each in end.proposals]
    (counsel,) = run.consult(
        TASK, [{"alerts": alerts, "silent": offers, "proposals": titles}], Counsel
    )
    if counsel and counsel.first in titles:
        end.proposals.sort(key=lambda each: each.title != counsel.first)
        # The step after the board's found the offers.
        sources = {end.seen.number: alerts} | ({end.seen.number + 1: offers} if offers else {})
        run.say(counsel.why, sources, speaker=counsel.first)


class Conclusion:
    """The board at a run's end, and a decision to be made on all that waits there."""

    def __init__(self, run: Run, relief: str | None = None) -> None:
        self.seen = run.call(board)
        self.offers: list[Offer] = []
        self.proposals = list(_on_alerts(run, self.seen))
        if self.seen.data.queue and not self.seen.data.clock.ended:
            found = run.call(find_relief, Relief(team=relief))
            self.offers = found.data.offers
            self.proposals += _on_silence(run, found)

    def outcome(self, summary: str, about: str = "", **sources: int) -> dict[str, Any]:
        """The fields of an Outcome. It recommends the first proposal `about` a worksite, if any."""
        ranked = sorted(self.proposals, key=lambda each: each.worksite != about)
        return {
            "summary": summary,
            "standing": Standing.of(self.seen.data),
            "proposals": ranked,
            "decision_id": ranked[0].decision_id if ranked else None,
            "sources": {"standing": self.seen.number, **sources},
        }


def _on_alerts(run: Run, seen: Done[Board]) -> Iterator[Proposal]:
    for alert in seen.data.alerts:
        worksite, on_record = alert.worksite, alert.on_record.live if alert.on_record else None
        # The count on record comes first, so that the recommended choice changes no count.
        counts = list(dict.fromkeys(filter(None, [on_record, alert.live])))
        choices: list[tuple[Any, int, str]] = [
            (
                "retriage",
                live,
                f"Re-triage {worksite} for rescue" + f", with {live} alive" * (len(counts) > 1),
            )
            for live in counts
        ]
        choices.append(("dismiss", alert.live, f"Dismiss the alert at {worksite}"))
        for kind, live, title in choices:
            change = SettlingWithCount(
                alert=alert.id,
                worksite=worksite,
                reports=alert.reports,
                reopen=kind == "retriage",
                on_record=on_record,
                live=live,
            )
            yield Proposal(
                decision_id=run.propose(
                    SETTLE, change, title=title, summary=_say_alert(alert), evidence=seen
                ),
                kind=kind,
                subject=alert.id,
                worksite=worksite,
                title=title,
                live=live if change.reopen else None,
            )


def _say_alert(alert: Alert) -> str:
    def source(count: Count | None) -> str:
        return f", as {count.team} saw at {clock(count.seen)}" if count else ""

    said = f"{counted(alert.live, 'person', 'people')} may be alive at {alert.worksite}"
    said += f"{source(alert.reported)}."
    if alert.on_record and alert.on_record != alert.reported:
        said += f" The count on record is {alert.on_record.live}{source(alert.on_record)}."
    return said


def _on_silence(run: Run, found: Done[Offers]) -> Iterator[Proposal]:
    for offer in found.data.offers:
        stay = Keeping(reassignment=offer.reassignment, worksite=offer.worksite)
        choices: list[tuple[Any, Any, Keeping, str]] = []
        if offer.relief:
            move = Reassigning.model_validate(offer.model_dump(include={*Reassigning.model_fields}))
            title = f"Reassign {offer.worksite} to {offer.relief}"
            choices.append(("reassign", REASSIGN, move, title))
        choices.append(("keep", KEEP, stay, f"Leave {offer.worksite} with {offer.silent}"))
        for kind, write, change, title in choices:
            yield Proposal(
                decision_id=run.propose(
                    write, change, title=title, summary=say_offer(offer), evidence=found
                ),
                kind=kind,
                subject=offer.reassignment,
                worksite=offer.worksite,
                title=title,
            )
