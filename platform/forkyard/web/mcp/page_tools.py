"""Gives a long result's first page, and its later pages on request."""

import logging
from typing import Any

from pydantic import BaseModel, Field

from forkyard.agents.result_pages import PagesGone, keep_pages, read_pages
from forkyard.errors import BadInput
from forkyard.kit.grounding import compact
from forkyard.kit.models import Arguments, Data, NoArguments, Text, dump
from forkyard.storage.store import hashed
from forkyard.web.mcp.callers import Agent, Anonymous, Unverified
from forkyard.web.mcp.general_tools import Scenarios, list_scenarios
from forkyard.web.mcp.paging import Json, Pages, paginate

logger = logging.getLogger(__name__)

# The list of scenarios needs no token, so no sandbox keeps its pages. They are made again.
_SCENARIOS_PREFIX = "scenarios-"
_HOW_TO_JOIN = (
    "Each part continues the list, text or object at its path in the result, from item `start`. "
    "Parts with `json` and the same path and start are pieces of one `value`, as JSON text."
)


def first_page(caller: object, result: BaseModel) -> Json:
    """The result itself, if it fits."""
    whole = dump(result)
    if (pages := paginate(whole)) is None:
        return whole
    result_id = _id_of_scenarios(pages) if isinstance(result, Scenarios) else None
    if isinstance(caller, Agent):
        try:
            result_id = keep_pages(caller.caller.store, caller.sandbox, pages.later)
        except Exception:
            # The call may have written. An error would invite the agent to write again.
            logger.exception("A result's later pages couldn't be kept")
    return pages.first_page(result_id)


class WhichPage(Arguments):
    result_id: Text
    page: int = Field(ge=2)


class LaterPage(Data):
    note: str
    result_id: str
    page: int
    pages: int
    parts: list[dict[str, Any]]

    @classmethod
    def of(cls, result_id: str, page: int, later: list[list[Json]]) -> "LaterPage":
        if page > (last := 1 + len(later)):
            raise BadInput(f"page: This result ends at page {last}.")
        parts = later[page - 2]
        return cls(note=_HOW_TO_JOIN, result_id=result_id, page=page, pages=last, parts=parts)


def get_page(caller: Unverified, asked: WhichPage) -> LaterPage:
    """More of a result that has `truncated`, as it was when it was given. Nothing is run again."""
    if asked.result_id.startswith(_SCENARIOS_PREFIX):
        later = _pages_of_scenarios(caller.anonymous, asked.result_id)
    else:
        later = read_pages(*caller.authenticate(), asked.result_id)
    return LaterPage.of(asked.result_id, asked.page, later)


def _pages_of_scenarios(caller: Anonymous, result_id: str) -> list[list[Json]]:
    pages = paginate(dump(list_scenarios(caller, NoArguments())))
    if pages is None or _id_of_scenarios(pages) != result_id:
        raise PagesGone("The site's datasets have changed. Call list_scenarios again.")
    return pages.later


def _id_of_scenarios(pages: Pages) -> str:
    return _SCENARIOS_PREFIX + hashed(compact([pages.first, pages.later]))
