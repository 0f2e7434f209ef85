"""The teams and the worksite of "The late message", in any district."""

from collections.abc import Sequence

from forkyard.kit import Preset

STORY_WORKSITE, STORY_TEAM, STORY_RELIEF = "C-5", "XSA11", "XCF10"


def story_worksite(worksites: Sequence[str]) -> str:
    """This worksite is triage C in every district, so that a re-triage changes it."""
    return STORY_WORKSITE if STORY_WORKSITE in worksites else worksites[0]


def story_preset(worksites: Sequence[str]) -> Preset:
    worksite = story_worksite(worksites)
    return Preset(
        "late-message",
        "The late message",
        {"team": STORY_TEAM, "worksite": worksite, "relief": STORY_RELIEF},
        f"{STORY_TEAM} falls silent at {worksite}, {STORY_RELIEF} takes over, and then "
        f"{STORY_TEAM}'s report arrives.",
    )
