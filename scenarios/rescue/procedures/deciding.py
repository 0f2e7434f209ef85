"""What every run does: it pauses the clock, and ends by proposing decisions on what waits."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from forkyard.kit import BadInput, Data, Done, NoArguments, Run, Write, procedure
from forkyard.kit.models import dump
from forkyard.kit.wording import clock, counted
from scenarios.rescue.models.answers import Offer, Offers, Outcome, Proposal, Standing
from scenarios.rescue.models.changes import Keeping, Reassigning, Settling, SettlingWithCount
from scenarios.rescue.models.requests import Relief, Speed
from scenarios.rescue.models.world import Alert, Count
from scenarios.rescue.queries.decisions import KEEP, REASSIGN, SETTLE
from scenarios.rescue.tools.clock import play, tick
from scenarios.rescue.tools.dispatching import find_relief, say_offer
from scenarios.rescue.tools.overview import board


@contextmanager
def paused(run: Run, *, after_the_end: bool = False) -> Iterator[int]:
    """Pause the clock, and yield its minute. A tick between two steps would make them disagree."""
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
            _ask_model(run, end)
    return Outcome(**end.outcome(end.seen.summary))


def _ask_model(run: Run, end: "Conclusion") -> None:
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
    """Reads the board at a run's end, and proposes decisions on every alert and silent lead."""

    def __init__(self, run: Run, relief: str | None = None) -> None:
        self._run, self.seen = run, run.call(board)
        self.offers, self.proposals = list[Offer](), list[Proposal]()
        for alert in self.seen.data.alerts:
            self._on_alert(alert)
        if self.seen.data.queue and not self.seen.data.clock.ended:
            found = run.call(find_relief, Relief(team=relief))
            self.offers = found.data.offers
            for offer in self.offers:
                self._on_silence(offer, found)

    def outcome(self, summary: str, about: str = "", **sources: int) -> dict[str, Any]:
        """Return an Outcome's fields. Proposals for the worksite `about` are ranked first."""
        ranked = sorted(self.proposals, key=lambda each: each.worksite != about)
        return {
            "summary": summary,
            "standing": Standing.of(self.seen.data),
            "proposals": ranked,
            "decision_id": ranked[0].decision_id if ranked else None,
            "sources": {"standing": self.seen.number, **sources},
        }

    def _on_alert(self, alert: Alert) -> None:
        worksite, on_record = alert.worksite, alert.on_record.live if alert.on_record else None
        propose = partial(self._propose, self.seen, _say_alert(alert), alert.id, SETTLE)
        settling = partial(
            SettlingWithCount,
            alert=alert.id,
            worksite=worksite,
            reports=alert.reports,
            on_record=on_record,
        )
        # The count on record comes first, so that the recommended choice changes no count.
        counts = list(dict.fromkeys(filter(None, [on_record, alert.live])))
        for live in counts:
            title = f"Re-triage {worksite} for rescue" + f", with {live} alive" * (len(counts) > 1)
            propose(settling(reopen=True, live=live), title, kind="retriage", live=live)
        title = f"Dismiss the alert at {worksite}"
        propose(settling(reopen=False, live=alert.live), title, kind="dismiss")

    def _on_silence(self, offer: Offer, found: Done[Offers]) -> None:
        propose = partial(self._propose, found, say_offer(offer), offer.reassignment)
        if offer.relief:
            move = Reassigning.model_validate(offer.model_dump(include={*Reassigning.model_fields}))
            propose(REASSIGN, move, f"Reassign {offer.worksite} to {offer.relief}", kind="reassign")
        stay = Keeping(reassignment=offer.reassignment, worksite=offer.worksite)
        propose(KEEP, stay, f"Leave {offer.worksite} with {offer.silent}", kind="keep")

    def _propose(
        self,
        evidence: Done[Any],
        summary: str,
        subject: int,
        write: Write[Any],
        change: Keeping | Settling,
        title: str,
        **shown: Any,
    ) -> None:
        decision = self._run.propose(write, change, title=title, summary=summary, evidence=evidence)
        shown |= {"subject": subject, "worksite": change.worksite, "title": title}
        self.proposals.append(Proposal(decision_id=decision, **shown))


def _say_alert(alert: Alert) -> str:
    def source(count: Count | None) -> str:
        return f", as {count.team} saw at {clock(count.seen)}" if count else ""

    said = f"{counted(alert.live, 'person', 'people')} may be alive at {alert.worksite}"
    said += f"{source(alert.reported)}."
    if alert.on_record and alert.on_record != alert.reported:
        said += f" The count on record is {alert.on_record.live}{source(alert.on_record)}."
    return said
