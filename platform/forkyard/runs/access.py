"""Through the door to a sandbox that is awake, and stays the same one while work is done."""

from collections.abc import Callable
from typing import TypeVar

from forkyard.errors import NotFound, Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.runs.bundles.hibernation import wake
from forkyard.runs.classes.obeying import catch_up
from forkyard.runs.yard import Yard
from forkyard.sandbox import door, registry
from forkyard.sandbox.door import Principal, Right
from forkyard.sandbox.log import Sealed
from forkyard.sandbox.sandbox import Sandbox

T = TypeVar("T")

ATTEMPTS = 12


class SandboxLost(Unavailable):
    def __init__(self) -> None:
        super().__init__("This sandbox's graph can't be reached. Reset it.", code="sandbox_lost")


def enter(yard: Yard, principal: Principal, sandbox_id: str, right: Right) -> Sandbox:
    """Awake, and with every order of its class carried out."""
    setbacks = 0
    while setbacks < ATTEMPTS:
        sandbox = door.enter(yard.store, principal, sandbox_id, right)
        if sandbox.bundle:
            wake(yard, sandbox_id)
        elif not sandbox.behind:
            return sandbox
        else:
            try:
                catch_up(yard, sandbox_id)
            except (Sealed, GraphMissing):
                setbacks += 1
    raise SandboxLost


def inside(
    yard: Yard,
    principal: Principal,
    sandbox_id: str,
    right: Right,
    work: Callable[[Sandbox], T],
    *,
    reads_journal: bool = False,
    entered: Sandbox | None = None,
) -> T:
    """Do `work` in the sandbox, and start again if its graph is replaced meanwhile.

    Hibernation takes runs out of the journal with no error for whoever is reading them. Work that
    `reads_journal` must be safe to repeat, and counts only if the sandbox stayed awake.
    `entered` is the sandbox, if the caller has just entered it with this right.
    """
    for _ in range(ATTEMPTS):
        sandbox, entered = entered or enter(yard, principal, sandbox_id, right), None
        try:
            result = work(sandbox)
        except (Sealed, GraphMissing):
            continue
        except NotFound:
            if not (reads_journal and _has_napped(yard, sandbox)):
                raise
        else:
            if not (reads_journal and _has_napped(yard, sandbox)):
                return result
    raise SandboxLost


def _has_napped(yard: Yard, sandbox: Sandbox) -> bool:
    row = registry.find(yard.store, sandbox.id)
    return row is not None and row["sandbox"].get("naps", 0) != sandbox.naps
