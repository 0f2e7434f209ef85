"""Installs conda packages without conda: `python -m forkyard.engines.conda CHANNEL PREFIX SPEC...`

It is a program of its own so that Ctrl-C ends a download at once, and so that the solver's
memory and threads don't stay in a long-lived `serve`.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def _install(channel: str, prefix: Path, specs: list[str]) -> None:
    downloads = prefix.parent / "downloads"
    records = await solve(
        [channel],
        specs,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        records, target_prefix=prefix, cache_dir=downloads / "packages", show_progress=False
    )


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # noqa: BLE001 - rattler's errors share no base class
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        status = 1
    # rattler's native threads can still call into Python while the interpreter shuts down.
    os._exit(status)
