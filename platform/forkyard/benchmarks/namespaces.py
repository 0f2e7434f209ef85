"""Several hosts on one machine, each in a network namespace, with a network that can be cut."""

import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from forkyard.errors import SetupFailed

HUB = "hub"
HUB_ADDRESS = "10.77.0.1"


@dataclass(frozen=True)
class Network:
    """The hub has the switch that joins the hosts, and a line of its own to each of them."""

    prefix: str
    hosts: tuple[str, ...]

    def address(self, host: str) -> str:
        return f"10.77.0.{10 + self.hosts.index(host)}"

    def front_address(self, host: str) -> str:
        """Where the hub reaches the host, even while it is cut off."""
        return f"10.78.{self.hosts.index(host)}.2"

    def command(self, host: str, words: Sequence[str]) -> list[str]:
        return ["ip", "netns", "exec", f"{self.prefix}-{host}", *words]

    @contextmanager
    def cut_off(self, *hosts: str) -> Iterator[None]:
        """These hosts reach only one another. What they send elsewhere is lost without a word."""
        try:
            for host in hosts:
                self.ip(HUB, f"link set {host} master apart")
            yield
        finally:
            for host in hosts:
                self.ip(HUB, f"link set {host} master switch")

    def ip(self, host: str, words: str) -> None:
        _ip(f"-n {self.prefix}-{host} {words}")


def is_possible() -> bool:
    return os.geteuid() == 0 and shutil.which("ip") is not None


@contextmanager
def network_of(hosts: Sequence[str]) -> Iterator[Network]:
    """None of it touches the machine's own network."""
    network = Network(f"forkyard{secrets.token_hex(3)}", tuple(hosts))
    with ExitStack() as stack:
        for host in HUB, *hosts:
            _ip(f"netns add {network.prefix}-{host}")
            stack.callback(_ip, f"netns delete {network.prefix}-{host}")
            network.ip(host, "link set lo up")
        for bridge in "switch", "apart":
            network.ip(HUB, f"link add {bridge} up type bridge")
        network.ip(HUB, f"address add {HUB_ADDRESS}/24 dev switch")
        for host in hosts:
            peer, front = f"netns {network.prefix}-{host}", network.front_address(host)
            network.ip(HUB, f"link add {host} up master switch type veth peer name back {peer}")
            network.ip(HUB, f"link add {host}front up type veth peer name front {peer}")
            network.ip(HUB, f"address add {front[:-1]}1/24 dev {host}front")
            for line, address in ("back", network.address(host)), ("front", front):
                network.ip(host, f"address add {address}/24 dev {line}")
                network.ip(host, f"link set {line} up")
        yield network


def _ip(words: str) -> None:
    done = subprocess.run(["ip", *words.split()], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SetupFailed(f"`ip {words}` failed: {done.stderr.strip()}")
