"""The one permission check, for REST, sockets, MCP, workers and the command line alike."""

from enum import Enum

from forkyard.access import grants
from forkyard.access.controls import UnderMaintenance
from forkyard.access.grants import WORKER, Grant
from forkyard.errors import Conflict, Forbidden, NotFound
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import registry, swap
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.sandboxes.swap import Swap
from forkyard.storage.store import Store, is_id

# Follows a WITH of `owner` and `token`. Someone who both holds and watches a seat is a learner.
# A team's sandbox is reached through any of its members' seats.
_MATCH_SANDBOX = """
    OPTIONAL MATCH (found:Sandbox {id: $sandbox})
    WITH owner, token, found, timestamp() AS now,
         coalesce(found.template, 'none') AS template, coalesce(found.seat, 'none') AS seat
    OPTIONAL MATCH (t:Template {id: template})
    OPTIONAL MATCH (site:Controls)
    OPTIONAL MATCH (named:Seat {id: seat})
    WITH owner, token, found, now, t, site, coalesce(named.merged_into, named.id, 'none') AS seat,
         coalesce(named.classroom, named.team_of, 'none') AS classroom
    OPTIONAL MATCH (s:Seat {id: seat})
    OPTIONAL MATCH (c:Class {id: classroom})
    OPTIONAL MATCH (member:Seat {team: seat})
    WITH owner, token, found, now, t, site, s, c, coalesce(member.id, seat) AS held
    OPTIONAL MATCH (h:Holder {seat: held})
    RETURN token, now, properties(t) AS template,
           CASE WHEN found.expires_at > now AND t IS NOT NULL THEN properties(found) END AS sandbox,
           site.maintenance AS maintenance, site.actions_per_minute AS actions_per_minute,
           s.name AS team, held, c.paused AS paused,
           CASE WHEN s IS NOT NULL THEN c.orders END AS orders,
           CASE WHEN h.owner = owner AND coalesce(h.until > now, true) THEN h.role END AS role
    ORDER BY role LIMIT 1
"""
_FOR_OWNER = Statement(
    "sandboxes.enter", "    WITH $owner AS owner, null AS token" + _MATCH_SANDBOX
)
_WITH_TOKEN = Statement("sandboxes.enter_with_token", grants.MATCH_TOKEN + _MATCH_SANDBOX)


class NoSuchSandbox(NotFound):
    pass


class Right(Enum):
    READ = "read"
    WRITE = "change"
    APPROVE = "approve or reject decisions in"
    CANCEL = "cancel runs in"
    GRADE = "attempt exercises in"
    RESET = "reset or rewind"
    MANAGE = "rename, rebuild or remove alternatives from"
    SHARE = "share or export"
    DELETE = "delete"
    SEE_SHARED = "see a shared run of"


_RIGHTS = {
    "visitor": set(Right),
    "agent": {Right.READ, Right.WRITE, Right.CANCEL, Right.RESET},
    "share": {Right.SEE_SHARED},
    "admin": {Right.READ, Right.RESET, Right.MANAGE, Right.DELETE},
    "worker": set(Right),
}
# These reach every sandbox, even during a pause or maintenance.
_UNRESTRICTED = ("admin", "worker")
# What a pause or maintenance holds back.
_CHANGES = {Right.WRITE, Right.APPROVE, Right.GRADE, Right.RESET, Right.MANAGE}


class Paused(Conflict):
    code = "class_paused"
    detail = "Your instructor has paused the class. You can look, but not change anything."


def authenticate_for(
    store: Store, token: str, address: str, sandbox_id: str
) -> tuple[Grant, Row | None]:
    """Check a token, and in the same round trip read what `authorise` needs as `found`."""
    grant_id, secret = grants.read_token(store, token)
    row = store.registry.read(_WITH_TOKEN, id=grant_id, address=address, sandbox=sandbox_id).first
    grant = grants.accept(store, row and row["token"], secret)
    # After an outage, accepting a token moves deadlines on, so an expired one is read again.
    return grant, row if row and row["sandbox"] else None


def authorise(
    store: Store,
    grant: Grant,
    sandbox_id: str,
    right: Right,
    *,
    renew: bool = True,
    found: Row | None = None,
) -> Sandbox:
    """Return the sandbox, awake or not, if the grant has this right to it.

    An outsider gets the same 404 as for an id that doesn't exist. A swap that a crashed process
    began is finished first. With `renew`, the sandbox's idle clock restarts.
    """
    while True:
        row, found = found or _find(store, grant, sandbox_id), None
        if row is None or not _reaches(grant, row):
            raise NoSuchSandbox("There is no such sandbox. It may have expired or been deleted.")
        require(grant, sandbox := Sandbox.from_row(store, row), right)
        if "swap" not in row["sandbox"]:
            break
        swap.finish(store, sandbox, Swap.model_validate_json(row["sandbox"]["swap"]))
    if renew and registry.renew(store, row):
        return Sandbox.from_row(store, row)
    return sandbox


def _find(store: Store, grant: Grant, sandbox_id: str) -> Row | None:
    if not is_id(sandbox_id):
        return None
    row = store.registry.read(_FOR_OWNER, owner=grant.owner, sandbox=sandbox_id).first
    return row if row and row["sandbox"] else None


def _reaches(grant: Grant, row: Row) -> bool:
    stored = row["sandbox"]
    if "seat" in stored and row["orders"] is None:
        # Its seat or its class has been removed.
        return False
    if grant.kind in _UNRESTRICTED:
        return True
    if grant.kind == "share":
        # A link keeps working when its sandbox passes from a visitor to their account.
        return bool(grant.sandbox == stored["id"])
    if row["role"] == "watcher":
        return grant.kind == "visitor" and grant.account is not None
    theirs = grant.owner == stored["owner"] or row["role"] == "learner"
    return theirs and grant.sandbox in (None, stored["id"])


def require(grant: Grant, sandbox: Sandbox, right: Right) -> None:
    """Refuse unless the grant has this right to a sandbox that it was just authorised for."""
    if right not in _RIGHTS[grant.kind]:
        raise Forbidden(f"This {grant.kind} token can't {right.value} a sandbox.")
    if grant.kind in _UNRESTRICTED:
        return
    # An agent's grant is its own root only until a person claims the sandbox that it opened.
    if grant.kind == "agent" and right == Right.RESET and grant.root != grant.id:
        raise Forbidden("This sandbox is a person's, so only they can reset or rewind it.")
    if sandbox.watching and right != Right.READ:
        raise Forbidden("You can look at a learner's sandbox, but not change it.", code="read_only")
    if sandbox.role and right == Right.DELETE:
        raise Forbidden("This sandbox belongs to your seat in a class. Reset it instead.")
    if right in _CHANGES and sandbox.maintenance is not None:
        raise UnderMaintenance(sandbox.maintenance)
    if right in _CHANGES and sandbox.paused:
        raise Paused


def as_worker(store: Store, sandbox_id: str) -> Sandbox:
    """The sandbox, for upkeep. This doesn't count as a use of it."""
    return authorise(store, WORKER, sandbox_id, Right.READ, renew=False)
