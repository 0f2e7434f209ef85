"""Claim codes, with which a person takes over a sandbox that an agent opened."""

from forkyard.access import controls
from forkyard.access.grants import Grant
from forkyard.errors import Forbidden, NotFound, OverQuota
from forkyard.graph.statement import Statement
from forkyard.sandboxes import registry, retention
from forkyard.storage import signing
from forkyard.storage.store import Store
from forkyard.worlds import lessons

_UNCLAIMED = Statement(
    "claims.unclaimed",
    "MATCH (g:Grant {id: $id}) WITH g WHERE g.root = g.id RETURN g.owner AS owner",
)
# The agent keeps its token, which from then on descends from the person's.
_CLAIM = Statement(
    "claims.claim",
    """
    MATCH (g:Grant {id: $id})
    MATCH (s:Sandbox {id: g.sandbox})
    WITH g, s, s.owner AS was WHERE g.root = g.id OR g.owner = $owner
    FOREACH (_ IN CASE WHEN $room AND g.root = g.id THEN [1] ELSE [] END |
      SET s.owner = $owner, g.owner = $owner, g.root = $root)
    RETURN s.id AS id, was, s.owner AS owner
    """,
)


def make_code(store: Store, agent: Grant) -> str:
    return signing.sign(store, "claim", agent.id)


def claim(store: Store, code: str, person: Grant) -> str:
    """Give the sandbox to the first person who uses the code, and return its id."""
    if person.kind != "visitor":
        raise Forbidden(f"This {person.kind} token can't claim a sandbox.")
    most = retention.sandbox_limit(controls.limits(store), person.owner)
    room = sum(each["live"] for each in registry.of_owner(store, person.owner)) < most
    grant_id, whose = signing.verified(store, "claim", code), {"owner": person.owner}
    # Copied first: once the sandbox has moved, nothing says whose lessons to bring.
    if grant_id and room and (agent := store.registry.read(_UNCLAIMED, id=grant_id).first):
        lessons.copy(store, agent["owner"], person.owner)
    row = (
        grant_id
        and store.registry.write(_CLAIM, id=grant_id, room=room, root=person.root, **whose).first
    )
    if not row:
        detail = "This link is incomplete, or its sandbox has been claimed or has expired."
        raise NotFound(detail, code="bad_link")
    if row["owner"] != person.owner:
        detail = f"You hold the limit of {most} sandboxes. Delete one first."
        raise OverQuota(detail, code="visitor_quota", retry_after=60)
    retention.keep_within_quota(store, person.owner)
    if row["was"] != person.owner:
        lessons.erase(store, row["was"])
    return str(row["id"])
