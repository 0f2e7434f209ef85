"""Times a call over MCP against the same call over REST, with one token and one HTTP client."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

from forkyard.benchmarks.figures import timed
from forkyard.benchmarks.site import Site
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.kit.models import dump
from forkyard.kit.world import Call, Reader

PROTOCOL = "2025-11-25"


def calls(site: Site, repeats: int) -> Iterator[Figure]:
    scenario, template = site.scenario, site.services.template(site.scenario, None)
    asked: dict[str, Any] = {scenario.picture.name: {}}
    if scenario.workload:
        world = Reader(Call(template, site.services.store), template.graph, "template")
        tool, arguments = scenario.workload(world).glance
        asked = {tool.name: dump(arguments)} | asked
    for name, sent in asked.items():
        person = site.new_visitor()
        sandbox = site.open(person)
        agent = site.request(person, "POST", f"{sandbox}/agents")["token"]
        site.settle()
        ways = [
            partial(_over_mcp, site, agent, name, sent),
            *(
                partial(site.request, t, "POST", f"{sandbox}/tools/{name}", sent)
                for t in (agent, person)
            ),
        ]
        rounds = [[timed(way)[0] for way in ways] for _ in range(repeats + 1)][1:]
        mcp, rest, unseen = map(median, zip(*rounds, strict=True))
        yield Figure(f"{name} over MCP, median", mcp, "ms")
        yield Figure("The same over REST", rest, "ms")
        yield Figure("MCP against REST", mcp / rest, "times", under=1.5)
        yield Figure("Over REST with a person's token, which keeps no step", unseen, "ms")


def _over_mcp(site: Site, token: str, name: str, arguments: Any) -> None:
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": PROTOCOL,
    }
    call = {"name": f"{site.scenario.id}_{name}", "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    result = (
        site.http.post("/mcp", json=message, headers=headers).raise_for_status().json()["result"]
    )
    if result.get("isError"):
        raise Refusal(f"{name} was refused over MCP. {result['content'][0]['text']}")
