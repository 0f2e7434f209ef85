"""The SDK's own client, made synchronous."""

import json
from contextlib import asynccontextmanager, contextmanager
from copy import deepcopy
from itertools import groupby

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

LIMIT = 25_000


def joined(first, later):
    """A whole result from its pages, as docs/agents.md says to join them."""
    whole = deepcopy({key: value for key, value in first.items() if key != "truncated"})
    parts = (part for page in later for part in page["parts"])
    for (path, start), same in groupby(parts, lambda part: (part["path"], part["start"])):
        pieces = list(same)
        if "json" in pieces[0]:
            more = json.loads("".join(piece["json"] for piece in pieces))
        else:
            (more,) = (deepcopy(piece["value"]) for piece in pieces)
        parent = whole
        for key in path[:-1]:
            parent = parent[key]
        begun = parent[path[-1]]
        assert len(begun) == start
        parent[path[-1]] = begun | more if isinstance(more, dict) else begun + more
    return whole


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def result(self, name, /, **arguments):
        """The client checks it against the tool's output schema."""
        result = self._portal.call(self._client.call_tool, name, arguments)
        assert len(result.content[0].text) < LIMIT
        assert len(json.dumps(result.structured_content)) < LIMIT
        return result

    def call(self, name, /, **arguments):
        result = self.result(name, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def whole(self, first):
        about = first.get("truncated", {"pages": 1})
        pages = range(2, about["pages"] + 1)
        later = [self.call("get_page", result_id=about["result_id"], page=n) for n in pages]
        return joined(first, later)

    def refusal(self, name, /, **arguments):
        result = self.result(name, **arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text


@contextmanager
def connected(site, token=None, scenario=None, **options):
    @asynccontextmanager
    async def client():
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = f"{site.url}/mcp" + (f"?scenario={scenario}" if scenario else "")
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120) as http,
            Client(streamable_http_client(url, http_client=http), **options) as opened,
        ):
            yield opened

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client()) as opened:
        yield Agent(portal, opened)
