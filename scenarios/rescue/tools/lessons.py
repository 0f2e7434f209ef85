"""What an exercise taught, derived from its own record."""

from collections.abc import Iterator

from forkyard.kit import Answer, Lesson, NoArguments, Reader, World, answered, tool, write_tool
from forkyard.kit.wording import clock, counted, listing
from scenarios.rescue.analysis.timekeeping import catch_up
from scenarios.rescue.models.answers import Lessons
from scenarios.rescue.models.wording import REASONS
from scenarios.rescue.queries import reads, record
from scenarios.rescue.queries.clock import CLOCK, END

MAX_OF_A_KIND = 3
_WAIT_ENDED = {
    "REASSIGNED": "until a person sent {relief}",
    "KEPT": "until a person left it with them",
    "WITHDRAWN": "until they were heard again",
    "PENDING": "and no person had decided by the end",
}


@write_tool("End the exercise")
def end_exercise(world: World, _: NoArguments) -> Answer[Lessons]:
    """Stop the clock for good, and keep its lessons in a graph of your own, which outlives a reset
    and a rewind. Late reports are still kept.
    """
    catch_up(world)
    world.write(END, NoArguments())
    now = world.read(CLOCK)[0]
    learnt = [
        Lesson(kind=kind, text=text, value=value, dataset=now["district"])
        for kind, text, value in _derive(world, now["minute"])
    ]
    world.keep_lessons(learnt)
    summary = f"Ended at {clock(now['minute'])}, with {counted(len(learnt), 'lesson')}."
    return answered(summary, Lessons(lessons=learnt))


@tool("Recall lessons")
def recall_lessons(world: Reader, _: NoArguments) -> Answer[Lessons]:
    """What your ended exercises taught, oldest first. No model wrote them."""
    known = world.lessons()
    summary = f"{counted(len(known), 'lesson')}. {known[-1].text}" if known else ""
    return answered(summary or "No lesson yet: end an exercise first.", Lessons(lessons=known))


def _derive(world: Reader, minute: int) -> Iterator[tuple[str, str, int]]:
    worst = {"minute": minute, "most": MAX_OF_A_KIND}
    for row in world.read(record.LATE_REPORTS, most=MAX_OF_A_KIND):
        text = (
            f"{row['team']} saw {counted(row['live'], 'person', 'people')} alive at "
            f"{row['worksite']} at {clock(row['seen'])}, and the report arrived "
            f"{counted(row['minutes'], 'minute')} later."
        )
        lost = " Rejecting stale writers would have lost it." * bool(row["fence"])
        yield "late_report", text + lost, row["minutes"]
    for row in world.read(record.WAITS, **worst):
        waited, ending = counted(row["minutes"], "minute"), _WAIT_ENDED[row["state"]].format(**row)
        text = f"With {row['team']} red, {row['worksite']} waited {waited}, {ending}."
        yield "wait", text, row["minutes"]
    for row in world.read(record.SILENCES, **worst):
        silence = f"{counted(row['minutes'], 'minute')}, from {clock(row['since'])}"
        yield "silence", f"{row['team']} was silent for {silence}.", row["minutes"]
    if refused := world.read(reads.REFUSED):
        total = sum(row["writes"] for row in refused)
        reasons = "; ".join(
            f"{row['writes']:,} as {row['reason']} ({REASONS[row['reason']]})" for row in refused
        )
        yield "refusals", f"The fence refused {counted(total, 'status change')}: {reasons}.", total
    for row in world.read(record.CONTESTED):
        text = f"{row['worksite']} was the most contested: {counted(row['claims'], 'claim')} lost."
        yield "contention", text, row["claims"]
    if reopened := sorted(row["worksite"] for row in world.read(record.SETTLED)):
        text = f"A person re-triaged {listing(reopened)} on the word of a fenced report."
        yield "retriage", text, len(reopened)
