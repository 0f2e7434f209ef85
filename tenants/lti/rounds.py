"""The worker's round: each linked course's roster and scores are brought into step."""

import logging
import threading
from datetime import timedelta

from forkyard.classes import classes, results, seats
from forkyard.core.services import Services
from forkyard.errors import Conflict, NotFound
from forkyard.storage.store import Store, hashed
from tenants.connection import accounts_database, now
from tenants.lti import courses, members, platforms, scores
from tenants.lti.calling import Connector, PlatformFailed, PlatformSession
from tenants.lti.courses import Course, Delivery

logger = logging.getLogger(__name__)

ROSTER_SECONDS = 900
LONGEST_PAUSE_SECONDS = 600

# A round can outlast its interval, and two at once could send an older score last.
_one_round = threading.Lock()


def run(services: Services, class_ids: list[str]) -> None:
    if not _one_round.acquire(blocking=False):
        return
    try:
        for course in courses.find(services.store.config, classroom__in=class_ids):
            try:
                _bring_into_step(services, course)
            except NotFound:
                logger.info("The course %s lost its class or its platform", course.id)
    finally:
        _one_round.release()


def _bring_into_step(services: Services, course: Course) -> None:
    store, config = services.store, services.store.config
    state = _state_of(store, course)
    due = not course.checked_at or now() - course.checked_at > timedelta(seconds=ROSTER_SECONDS)
    changed, pausing = due or state != course.compared, course.retry_at and now() < course.retry_at
    with accounts_database(config):
        if changed:
            scores.note_changes(services, course)
        waiting = Delivery.objects(course=course.id, state="waiting")
        if pausing or not (changed or waiting.filter(url__ne="").first()):
            return
        platform = platforms.get(config, course.platform)
        with PlatformSession(platform.origins) as session:
            connector = Connector(platforms.registration_of(config, platform), session)
            if due:
                course.modify(checked_at=now())
                Delivery.objects(course=course.id, state="refused").update(state="waiting")
                _follow_roster(services, course, connector)
            try:
                if changed:
                    _find_columns(services, course, connector, anew=due)
                    scores.note_changes(services, course)
                scores.send_waiting(config, course, connector)
            except PlatformFailed as failure:
                pause = min(config.reap_seconds * 2**course.failures, LONGEST_PAUSE_SECONDS)
                failures = min(course.failures + 1, 20)
                course.modify(failures=failures, retry_at=now() + timedelta(seconds=pause))
                waiting.update(reason=failure.detail)
                return
        course.modify(compared=state, failures=0, unset__retry_at=True)


def _follow_roster(services: Services, course: Course, connector: Connector) -> None:
    try:
        if course.members_url:
            members.follow_roster(services, course, connector)
            course.modify(roster_at=now(), unset__roster_error=True)
    except (PlatformFailed, Conflict) as failure:
        course.modify(roster_error=failure.detail)


def _find_columns(services: Services, course: Course, connector: Connector, *, anew: bool) -> None:
    """If the LMS refuses, the scores whose columns are known still go."""
    try:
        scores.find_columns(services, course, connector, anew=anew)
    except PlatformFailed as failure:
        if not failure.refused:
            raise
        Delivery.objects(course=course.id, url="").update(state="refused", reason=failure.detail)


def _state_of(store: Store, course: Course) -> str:
    """Changes whenever a score may have, and costs far less than working them all out."""
    seated = sorted(
        (s.id, s.news, s.merged) for s in seats.of_class(store, course.classroom).values()
    )
    news = course.news, classes.get(store, course.classroom).news
    return hashed(repr((news, seated, results.size(store, course.classroom))))
