"""Five exercises in fencing and keeping, easiest first. Each grades the sandbox's own record."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from forkyard.kit import Arguments, Check, Exercise, Learner, NoArguments, Reader, exercise
from forkyard.kit.wording import listing
from scenarios.rescue import exercise_variants as drawn
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.state import ExerciseState, valid_leads
from scenarios.rescue.exercise_variants import LATE_MINUTES
from scenarios.rescue.models.wording import REASONS
from scenarios.rescue.queries import grading, record

Json = dict[str, Any]


def _lease(learner: Learner, team: str, worksite: str, **terms: Any) -> Json:
    """Claim a worksite, and return the fields that a report under that lease must carry."""
    won = learner.tool("claim", {"team": team, "worksite": worksite, **terms})["data"]
    return {name: won[name] for name in ("team", "worksite", "lease", "epoch")}


def _teams_and_worksites(learner: Learner, variant: Json | None) -> tuple[list[str], list[Json]]:
    """The variant's team comes first, and its worksite is the only one."""
    now, own = learner.tool("board")["data"], variant or {}
    teams = sorted((team["id"] for team in now["teams"]), key=lambda team: team != own.get("team"))
    return teams, [each for each in now["worksites"] if own.get("worksite") in (None, each["id"])]


def _by(variant: Json | None) -> list[str] | None:
    return [variant["team"], variant["worksite"]] if variant else None


def _lead_the_most_urgent(learner: Learner, *, variant: Json | None = None) -> None:
    teams, worksites = _teams_and_worksites(learner, variant)
    lease = _lease(learner, teams[0], min(worksites, key=lambda each: each["triage"])["id"])
    learner.tool("report", lease | {"message": "first", "status": "SEARCH"})


@exercise(
    "Lead a search",
    hint="Pick a team on the tablet. Its reports carry the lease and epoch that it was granted.",
    solution=_lead_the_most_urgent,
    variants=drawn.LEAD,
)
def lead_a_search(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Take the lead of a worksite of the most urgent triage, and set its status to SEARCH."""
    state = ExerciseState(world)
    urgent, leads = (
        min(each.triage for each in state.worksites.values()),
        valid_leads(state.teams.values()),
    )
    if variant:
        led = [
            state.worksites[name]
            for name, lease in leads.items()
            if [lease.team, name] == _by(variant)
        ]
        yield Check(bool(led), 5, f"{variant['team']} doesn't lead {variant['worksite']}.")
    else:
        led = [state.worksites[name] for name in leads if state.worksites[name].triage == urgent]
        yield Check(bool(led), 5, f"No team leads a worksite of triage {urgent}.")
    searched = any(each.status == "SEARCH" for each in led)
    yield Check(searched, 5, "Report SEARCH there, as its lead.")


class Unknown(Arguments):
    minutes: int = Field(ge=0, le=10**6, title="Minutes from seeing them to the memory knowing")
    epoch: int = Field(ge=0, le=10**6, title="The epoch that the late report carried")


def _tell_the_story(learner: Learner, *, variant: Json | None = None) -> Json:
    asked = learner.run("late_message", variant)["result"]
    learner.approve(asked["decision_id"])
    told = learner.run("late_sync", asked["follow_up"]["arguments"])["result"]
    learner.approve(told["decision_id"])
    return {"minutes": told["unknown_minutes"], "epoch": told["why"]["report"]["epoch"]}


@exercise(
    "Hear the late message",
    hint="The report has two times. Its “why” names the lease that it was written under.",
    solution=_tell_the_story,
    variants=drawn.LATE_MESSAGE,
)
def hear_the_late_message(
    world: Reader, response: Unknown, *, variant: Json | None = None
) -> Iterator[Check]:
    """Play “The late message”. Reassign the silent team's worksite, and when its report arrives,
    re-triage the worksite for rescue.
    """
    rows = world.read(grading.LATE_WORD, by=_by(variant))
    yield Check(bool(rows), 3, "No word of survivors has come from a team that was replaced.")
    for late in rows[:1]:
        yield Check(late["state"] == "RETRIAGED", 3, f"Re-triage {late['worksite']} for rescue.")
        yield Check(response.minutes == late["minutes"], 2, "Take its seen time from its arrival.")
        yield Check(response.epoch == late["epoch"], 2, "Look at the fenced lease's epoch again.")


def _sync_in_time(learner: Learner, *, variant: Json | None = None) -> None:
    teams, worksites = _teams_and_worksites(learner, variant)
    lease = _lease(learner, teams[0], worksites[0]["id"])
    seen = learner.tool("board")["data"]["clock"]["minute"]
    learner.tool("radio", {"team": lease["team"], "working": False})
    learner.tool("advance", {"minutes": LATE_MINUTES})
    queued = lease | {"message": "queued", "status": "RESCUE", "live": 1, "seen": seen}
    learner.tool("sync", {"team": queued.pop("team"), "reports": [queued]})


@exercise(
    "Late, and still in charge",
    hint="Go offline on the tablet, write the report, and move the clock on. Mind the lease.",
    solution=_sync_in_time,
    variants=drawn.IN_CHARGE,
)
def late_and_still_in_charge(
    world: Reader, _: NoArguments, *, variant: Json | None = None
) -> Iterator[Check]:
    """Lateness alone fences nobody. Have a lead's report of survivors arrive at least 90 minutes
    after it was written, and still count.
    """
    late = world.read(grading.LATE_AND_ALIVE, minutes=LATE_MINUTES, by=_by(variant))
    yield Check(bool(late), 5, f"No report of survivors has arrived {LATE_MINUTES} minutes late.")
    counts = any(row["fence"] is None for row in late)
    yield Check(counts, 5, "The late report must come from the lead, under a lease that is valid.")


def _meet_every_refusal(learner: Learner, *, variant: Json | None = None) -> None:
    teams, (first, *_) = _teams_and_worksites(learner, variant)
    lead = _lease(learner, teams[0], first["id"], minutes=5)
    helper = _lease(learner, teams[1], first["id"], role="support")

    def close(shown: Json) -> None:
        learner.tool("report", shown | {"message": str(sorted(shown.items())), "status": "CLOSED"})

    for shown in (helper, lead | {"team": teams[2]}, lead | {"epoch": 0}):
        close(shown)
    learner.tool("advance", {"minutes": 5})
    close(lead)


@exercise(
    "Meet every refusal",
    hint="A team may support a lead, and a lease runs out.",
    solution=_meet_every_refusal,
    variants=drawn.REFUSALS,
)
def meet_every_refusal(
    world: Reader, _: NoArguments, *, variant: Json | None = None
) -> Iterator[Check]:
    """Send reports of your own that are refused for each of the fence's four reasons. Drills
    don't count.
    """
    met = {
        row["reason"]
        for row in world.read(grading.OWN_REFUSALS, worksite=variant and variant["worksite"])
    }
    for (reason, meaning), points in zip(REASONS.items(), (2, 2, 3, 3), strict=True):
        yield Check(reason in met, points, f"Still to meet: {reason}, where {meaning}.")


def _cover(learner: Learner, *, variant: Json | None = None) -> None:
    if variant:
        for worksite, team in variant["leads"].items():
            _lease(learner, team, worksite)
        return
    teams, worksites = _teams_and_worksites(learner, None)
    for _ in range(sum(each["triage"] == "A" for each in worksites)):
        choices = learner.tool("choose_worksites", {"teams": teams})["data"]["choices"]
        nearest = min(choices, key=lambda each: each["metres"])
        _lease(learner, nearest["team"], nearest["worksite"])


@exercise(
    "Cover the worst, by the streets",
    hint="A worksite's card on the map says how far each base is along the streets.",
    solution=_cover,
    variants=drawn.COVER,
    datasets=["kotka"],
)
def cover_the_worst(
    world: Reader, _: NoArguments, *, variant: Json | None = None
) -> Iterator[Check]:
    """Give every worksite of triage A a lead, with no claim lost, and each from the base that is
    nearest to it along the streets.
    """
    state = ExerciseState(world)
    urgent = [each.id for each in state.worksites.values() if each.triage == "A"]
    urgent = sorted(variant["leads"]) if variant else urgent
    leads = valid_leads(state.teams.values())
    bare = [each for each in urgent if each not in leads]
    yield Check(not bare, 4, f"With no lead: {listing(bare)}.")
    if bare:
        return
    yield Check(not world.read(record.CONTESTED), 2, "A claim was lost. Reset, and plan ahead.")
    bases = {team.base for team in state.teams.values()}
    metres = travel.metres(world, ((base, each) for base in sorted(bases) for each in urgent))
    far = [each for each in urgent if leads[each].metres > min(metres[b, each] for b in bases)]
    yield Check(not far, 4, f"A nearer base could have served {listing(far)}.")


EXERCISES: list[Exercise[Any]] = [
    lead_a_search,
    hear_the_late_message,
    late_and_still_in_charge,
    meet_every_refusal,
    cover_the_worst,
]
