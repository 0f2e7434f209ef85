"""What staff see of their class's link to an LMS."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from forkyard.classes import seats
from forkyard.core.services import Services
from forkyard.kit.models import Data, copied
from tenants.classes import learners
from tenants.connection import accounts_database
from tenants.lti import courses, platforms, scores
from tenants.lti.courses import Delivery, Member


class SentScore(Data):
    name: str
    title: str
    score: float | None = Field(description="Null takes a score back.")
    points: int
    state: Literal["waiting", "sent", "refused"]
    reason: str = Field(description="Why it waits, or was refused.")
    at: datetime


class LinkedCourse(Data):
    title: str
    platform: str
    has_roster: bool = Field(description="The LMS offers Names and Roles.")
    roster_at: datetime | None
    roster_error: str | None
    left: list[str] = Field(description="The names of learners who have left the course.")
    retry_at: datetime | None
    scores: list[SentScore] = Field(description="Those refused first, then those that wait.")


class LmsStatus(Data):
    course: LinkedCourse | None


def of_class(services: Services, class_id: str) -> LmsStatus:
    store, config = services.store, services.store.config
    if not (found := courses.find(config, classroom=class_id)):
        return LmsStatus(course=None)
    (course,), records = found, learners.of_class(config, class_id)
    seated, titles = seats.of_class(store, class_id).values(), scores.titles(services, class_id)
    names = {each: learners.of_seat(seat, records).name for seat in seated for each in seat.ids}
    with accounts_database(config):
        left = [
            names[m.seat] for m in Member.objects(classroom=class_id, role=None) if m.seat in names
        ]
        sent = [
            copied(SentScore, each, name=names[each.seat], title=titles[each.column])
            for each in Delivery.objects(course=course.id).order_by("-at")
            if each.seat in names and each.column in titles
        ]
    sent.sort(key=lambda each: ("refused", "waiting", "sent").index(each.state))
    platform, has_roster = platforms.get(config, course.platform).name, bool(course.members_url)
    about = {"platform": platform, "has_roster": has_roster, "left": sorted(left), "scores": sent}
    return LmsStatus(course=copied(LinkedCourse, course, **about))
