"""Answers an LMS that asks which assignment a link should lead to."""

from typing import Any

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource

from forkyard.assignments import stored
from forkyard.classes import board
from forkyard.core.services import Services
from forkyard.errors import Forbidden
from tenants.lti import platforms
from tenants.lti.claims import LTI
from tenants.lti.courses import EXERCISES, Course
from tenants.lti.launches import ASK_ADMIN, Launch
from tenants.lti.scores import column_for


def choices(
    services: Services, launch: Launch, course: Course, launch_url: str
) -> list[dict[str, str]]:
    """Each published assignment and the exercises, with the signed answer that picks it."""
    config, message = services.store.config, launch.message
    platform = platforms.get(config, launch.platform)
    if (
        platforms.origin_of(str(message.linking.get("deep_link_return_url")))
        not in platform.origins
    ):
        raise Forbidden(f"The LMS wants its answer at a host that is not registered. {ASK_ADMIN}")
    settings: Any = message.linking
    answering: Any = DeepLink(
        platforms.registration_of(config, platform), message.deployment, settings
    )
    listed = [a for a in stored.of_class(services.store, course.classroom) if a.spec.published]
    columns = [(each.id, each.spec.title, each.points) for each in listed]
    if points := board.read(services, course.classroom, lambda seat: "").points:
        columns.append((EXERCISES, "The scenarios' exercises", points))
    offered = []
    for column, title, points in columns:
        link = DeepLinkResource().set_url(launch_url).set_title(title)
        link.set_custom_params({"assignment": column}).set_lineitem(
            column_for(column, title, points)
        )
        answer = answering.get_message_jwt([link])
        if "data" not in settings:
            del answer[f"{LTI}-dl/claim/data"]
        offered.append(
            {"title": title, "points": str(points), "answer": answering.encode_jwt(answer)}
        )
    return offered
