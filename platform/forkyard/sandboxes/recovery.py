"""Recovery codes: signed, expiring codes that give another device a grant to the same sandboxes."""

from contextlib import suppress

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.errors import Forbidden, NotFound, Unauthenticated
from forkyard.sandboxes import registry
from forkyard.storage import downtime, signing
from forkyard.storage.store import Store


def make_code(store: Store, grant: Grant, expires_at_seconds: int) -> str:
    if grant.kind != "visitor":
        raise Forbidden(f"This {grant.kind} token can't make a recovery link.")
    return signing.sign(store, "recovery", f"{grant.id}.{expires_at_seconds}")


def redeem(store: Store, code: str, visitor: Grant | None) -> Grant:
    parent = issuer_of(store, code)
    if visitor and (visitor.owner, visitor.kind) == (parent.owner, parent.kind):
        return visitor
    grant = grants.derive(store, parent, parent.kind)
    registry.transfer_visitor(store, visitor, grant)
    return grant


def issuer_of(store: Store, code: str) -> Grant:
    if signed := signing.verified(store, "recovery", code):
        grant_id, expires_at_seconds = signed.split(".")
        deadline = int(expires_at_seconds) * 1000
        issued = deadline - store.config.recovery_link_seconds * 1000
        if not downtime.has_passed(store, issued, deadline):
            with suppress(Unauthenticated):
                return grants.find(store, grant_id)
    raise NotFound(
        "This recovery link is incomplete, has expired, or was revoked by signing in or out.",
        code="bad_link",
    )
