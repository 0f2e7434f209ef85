"""The `graph` profile's baseline: redis-benchmark on the same read, on every shard at once."""

import asyncio
import logging
import math
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from forkyard.engines import install
from forkyard.errors import Refusal
from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.node import Node
from forkyard.settings.config import Config

logger = logging.getLogger(__name__)

TRIAL_REQUESTS = 2000
GRACE_SECONDS = 60


async def reads_per_second(
    config: Config, commands: Mapping[Node, Sequence[str]], clients: int, seconds: float
) -> float:
    program = await asyncio.to_thread(_program, config)
    share = math.ceil(clients / len(commands))

    async def measure(node: Node, command: Sequence[str]) -> float:
        with _read_only_user(node, graph=command[1]) as credentials:
            start = [program, *_address(node), *credentials, "--csv", "-c", str(share), "-n"]
            # It stops after a number of requests, so a trial finds how many fill the time.
            trial = await _run([*start, str(TRIAL_REQUESTS), *command], 0)
            return await _run([*start, str(math.ceil(trial * seconds)), *command], seconds)

    return round(sum(await asyncio.gather(*(measure(*each) for each in commands.items()))), 1)


def _program(config: Config) -> str:
    if found := shutil.which("redis-benchmark"):
        return found
    return str(install.redis_server(config, logger.info).with_name("redis-benchmark"))


def _address(node: Node) -> list[str]:
    options = node.options
    place = ["--dbnum", str(options["db"])] if options.get("db") else []
    if "path" in options:
        return [*place, "-s", options["path"]]
    secure = ["--tls"] if node.url.startswith("rediss:") else []
    return [*place, *secure, "-h", options["host"], "-p", str(options.get("port", 6379))]


@contextmanager
def _read_only_user(node: Node, graph: str) -> Iterator[list[str]]:
    """Make a user who can only read one graph, since a command line is visible to others."""
    if "password" not in node.options:
        yield []
        return
    user, password = f"{graph.partition(':')[0]}-load-test", secrets.token_hex(16)
    rights = ["reset", "on", f">{password}", f"~{graph}", "+graph.ro_query", "+select"]
    try:
        node.command("ACL", "SETUSER", user, *rights)
    except StatementFailed as error:
        raise Refusal(f"The baseline needs the right to run ACL SETUSER. {error}") from error
    try:
        yield ["--user", user, "-a", password]
    finally:
        with suppress(GraphDown):
            node.command("ACL", "DELUSER", user)


async def _run(command: Sequence[str], seconds: float) -> float:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)
    try:
        output, errors = await asyncio.wait_for(process.communicate(), seconds * 3 + GRACE_SECONDS)
    except TimeoutError:
        raise Refusal("redis-benchmark did not finish.") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise Refusal(f"redis-benchmark failed: {errors.decode(errors='replace')[-200:].strip()}")
    # Its last line ends in the rate and six latencies. The command before them is not escaped.
    return float(output.decode().rsplit(",", 7)[1].strip('"'))
