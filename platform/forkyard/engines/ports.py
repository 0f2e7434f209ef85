"""Finding and checking TCP ports."""

import errno
import random
import socket

from forkyard.errors import SetupFailed

LOOPBACK = "127.0.0.1"

# Below the range that systems hand to outgoing connections, one of which could otherwise take a
# server's port while it restarts.
_PORT_RANGE = range(15_000, 32_000)
_handed_out: set[int] = set()


def free_port(host: str = LOOPBACK) -> int:
    for port in random.SystemRandom().sample(_PORT_RANGE, 200):
        if port not in _handed_out and _can_listen(host, port):
            _handed_out.add(port)
            return port
    raise SetupFailed(f"Found no free port on {host}.")


def require_free(host: str, port: int) -> None:
    if not _can_listen(host, port):
        raise SetupFailed(
            f"Port {port} is taken on {host}. Stop the program that uses it, or choose another "
            "with --port (0 picks a free one)."
        )


def _can_listen(host: str, port: int) -> bool:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, TypeError) as error:  # TypeError is for a name that can't be encoded
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            return False
        raise SetupFailed(
            f"Can't listen on {host}, port {port}: {error}. Check --host and --port."
        ) from error
    return True
