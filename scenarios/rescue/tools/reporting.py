"""Reports: one at a time, a tablet's queue, and every device's last again."""

from collections.abc import Sequence

from forkyard.kit import Answer, NoArguments, World, answered, write_tool
from forkyard.kit.wording import counted
from scenarios.rescue.analysis.reports import resolve_names, send, with_id
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.analysis.timekeeping import catch_up
from scenarios.rescue.models.answers import Resent, Synced, Verdict
from scenarios.rescue.models.requests import Report, Sync
from scenarios.rescue.queries import reads
from scenarios.rescue.queries.reports import say_report
from scenarios.rescue.tools.clock import set_radio


@write_tool("Send a report")
def report(world: World, asked: Report) -> Answer[Verdict]:
    """It is always kept. Its status counts only from the current lead, and new word of survivors
    goes to a person. A resend is stored once.
    """
    sent = resolve_names(ExerciseState(world), asked)
    catch_up(world)
    verdict = send(world, sent)
    return answered(_say(sent, verdict), verdict)


@write_tool("Sync a tablet")
def sync(world: World, asked: Sync) -> Answer[Synced]:
    """The team is in contact again, and sends the reports that it queued, oldest first."""
    state = ExerciseState(world)
    team = state.team_id(asked.team)
    queued = [resolve_names(state, Report(**dict(each), team=team)) for each in asked.reports]
    catch_up(world)
    heard = set_radio(world, team, working=True)
    verdicts = [send(world, each) for each in queued]
    told = _say(queued[0], verdicts[0]) if len(queued) == 1 else _tally(verdicts)
    return answered(f"{team} synced. {told}", Synced(**dict(heard), reports=verdicts))


@write_tool("Resend the last reports")
def resend(world: World, _: NoArguments) -> Answer[Resent]:
    """Every device sends its last report again, as after a crash. None is counted twice."""
    before = ExerciseState(world).stored
    verdicts = []
    for row in world.read(reads.LAST_REPORTS):
        kept = {name: row["report"].get(name) for name in Report.model_fields}
        again = Report(**kept | {"seen": row["report"].get("device_minute")})
        verdicts.append(send(world, with_id(again)))
    after = ExerciseState(world).stored
    return answered(
        f"{counted(len(verdicts), 'device')} resent: "
        f"{counted(before, 'report')} stored before, and {after:,} after.",
        Resent(reports=verdicts, stored_before=before, stored_after=after),
    )


def _say(sent: Report, verdict: Verdict) -> str:
    if verdict.resend:
        return f"{sent.team}'s report on {sent.worksite} was stored already, and isn't again."
    return say_report(sent, dict(verdict))


def _tally(verdicts: Sequence[Verdict]) -> str:
    new = [each for each in verdicts if not each.resend]
    return (
        f"{counted(len(new), 'new report')} kept, {sum(each.rejected for each in new)} refused, "
        f"{sum(each.escalated for each in new)} raised with a person."
    )
