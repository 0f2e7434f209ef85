"""Grants: revocable rights to sandboxes, which need no account. A token is a grant's signed id."""

import hmac
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from forkyard.access.blocks import Blocked
from forkyard.errors import Conflict, NotFound, Unauthenticated
from forkyard.graph.errors import GraphFull
from forkyard.graph.statement import Row, Statement
from forkyard.storage import downtime, signing
from forkyard.storage.notifications import access_group, notify
from forkyard.storage.store import Store, hashed, is_id, new_id

Kind = Literal["visitor", "agent", "share", "admin", "worker"]
"""The last two are never stored. An `admin` grant lasts for one request, whose role was checked."""

VISITOR_PREFIX = "visitor-"
ACCOUNT_PREFIX = "account-"
SEAT_PREFIX = "seat-"
API_TOKEN_PREFIX = "fy_"
TOUCH_MS = 600_000
# For this long, repeating a visitor's idempotency key gives their token.
KEY_WINDOW_MS = 60_000
# The same, for requests that already needed a token.
REPEAT_WINDOW_MS = 600_000

_ISSUE = Statement(
    "grants.issue",
    """
    OPTIONAL MATCH (prior:Grant {key: $grant.key}) WHERE prior.created_at > timestamp() - $window
    WITH collect(prior)[0] AS prior
    WITH prior, timestamp() AS now
    FOREACH (_ IN CASE WHEN prior IS NULL THEN [1] ELSE [] END |
      CREATE (g:Grant {created_at: now, used_at: now}) SET g += $grant
      FOREACH (__ IN CASE WHEN $unused THEN [1] ELSE [] END | SET g:Unused))
    RETURN coalesce(properties(prior), $grant) AS grant, now
    """,
)
MATCH_TOKEN = """
    MATCH (g:Grant {id: $id})
    OPTIONAL MATCH (visitor:Block {key: g.owner})
    OPTIONAL MATCH (address:Block {key: $address})
    OPTIONAL MATCH (clock:Clock)
    WITH g.owner AS owner, {
      grant: properties(g), idle: timestamp() - g.used_at,
      block: coalesce(visitor.key, address.key), silence: timestamp() - clock.alive_at} AS token
"""
"""The start of a statement. `accept` takes its `token`."""
_FIND = Statement("grants.find", MATCH_TOKEN + "    RETURN token")
_OF_OWNER = Statement(
    "grants.of_owner",
    """
    MATCH (g:Grant {owner: $owner}) WITH g WHERE g.root = g.id
    RETURN properties(g) AS grant ORDER BY g.created_at DESC, g.id
    """,
)
_OF_SANDBOX = Statement(
    "grants.of_sandbox",
    """
    MATCH (g:Grant {sandbox: $sandbox, kind: $kind})
    RETURN properties(g) AS grant ORDER BY g.created_at DESC
    """,
)
# The root grant is touched too. If it expired, the account could no longer revoke this one.
_TOUCH = Statement(
    "grants.touch", "UNWIND $ids AS id MATCH (g:Grant {id: id}) SET g.used_at = timestamp()"
)
_ANY = Statement("grants.any", "MATCH (g:Grant) RETURN g.id LIMIT 1")
_REVOKE = Statement("grants.revoke", "MATCH (g:Grant {root: $id}) DELETE g")
_REVOKE_ONE = Statement("grants.revoke_one", "MATCH (g:Grant {id: $id}) DELETE g")
_SURPLUS = Statement(
    "grants.surplus",
    """
    MATCH (g:Grant {owner: $owner})
    WITH g WHERE g.kind = 'visitor' AND g.secret IS NULL AND (g.root = g.id) = $roots
    RETURN properties(g) AS grant ORDER BY g.used_at DESC SKIP $kept
    """,
)
_SHARE = Statement(
    "grants.share",
    """
    MATCH (s:Sandbox {id: $grant.sandbox})
    OPTIONAL MATCH (g:Grant {sandbox: $grant.sandbox, kind: 'share'})
    WITH s, collect(g) AS shares
    WITH s, size(shares) < $most AS fits, [g IN shares WHERE g.key = $grant.key][0] AS prior,
         timestamp() AS now
    FOREACH (_ IN CASE WHEN fits AND prior IS NULL THEN [1] ELSE [] END |
      CREATE (g:Grant {created_at: now, used_at: now})
      SET g += $grant, s.share_bytes = coalesce(s.share_bytes, 0) + $grant.bytes)
    RETURN fits, properties(prior) AS prior, now
    """,
)
_UNSHARE = Statement(
    "grants.unshare",
    """
    MATCH (g:Grant {id: $id})
    MATCH (s:Sandbox {id: g.sandbox})
    SET s.share_bytes = s.share_bytes - g.bytes
    DELETE g
    """,
)


@dataclass(frozen=True)
class Grant:
    id: str
    kind: Kind
    owner: str
    """Whose sandboxes it reaches: a visitor or an account."""
    root: str
    """The grant that this one was derived from, or its own id. Revoking the root revokes this."""
    sandbox: str | None = None
    """The one sandbox that it is limited to, if any."""
    account: str | None = None
    """The account's id, if its holder signed in."""
    run: str | None = None
    bundle: str | None = None
    """The run that a share shows, and the file that holds it as it was shared."""
    key: str = ""
    """The hash of the idempotency key that it was created with."""
    label: str | None = None
    """An API token's name, or the kind of browser that signed in."""
    secret: str | None = None
    """The hash of an API token."""
    created_at: int = 0
    used_at: int = 0

    @property
    def actor(self) -> str:
        """How its holder is named in events."""
        return f"{self.kind}:{self.id[:8]}"

    @property
    def anonymous(self) -> bool:
        return self.kind == "visitor" and self.owner.startswith(VISITOR_PREFIX)


WORKER = Grant("worker", "worker", owner="worker", root="worker")
"""For upkeep, and for carrying on work that its caller was already authorised to start."""


def new_visitor(store: Store, key: str | None = None, address: str | None = None) -> Grant:
    """A new visitor, or the one made with the same `key` in the last minute."""
    owner = VISITOR_PREFIX + new_id()
    return _issue(store, unused=True, kind="visitor", owner=owner, key=key, address=address)


def for_load_test_tenant(store: Store, owner: str) -> Grant:
    return _issue(store, kind="visitor", owner=owner)


def owner_of(account: str) -> str:
    return ACCOUNT_PREFIX + account


def for_account(store: Store, account: str, label: str | None = None) -> Grant:
    grant = _issue(store, kind="visitor", owner=owner_of(account), account=account, label=label)
    _revoke_oldest_devices(store, grant)
    return grant


def new_api_token(
    store: Store, account: str, label: str, key: str | None = None
) -> tuple[Grant, str]:
    """Create an API token. Only its hash is stored, and a repeated `key` gives the same token."""
    secret = secrets.token_hex(24)
    if key:
        # The request's own key is stored nowhere, so a backup doesn't give the token away.
        secret = hashed(signing.sign(store, "api token", hashed("secret", account, label, key)))
    grant = _issue(
        store,
        window_ms=REPEAT_WINDOW_MS,
        kind="visitor",
        owner=owner_of(account),
        account=account,
        label=label,
        secret=hashed(secret),
        key=key and hashed("api token", account, label, key),
    )
    return grant, f"{API_TOKEN_PREFIX}{grant.id}_{secret}"


def of_account(store: Store, account: str) -> list[Grant]:
    """The account's sessions and API tokens, newest first."""
    found = store.registry.read(_OF_OWNER, owner=owner_of(account))
    return [_grant(row["grant"]) for row in found.rows]


def derive(
    store: Store, parent: Grant, kind: Kind, sandbox: str | None = None, key: str | None = None
) -> Grant:
    """A grant for another device or an agent. It reaches sandboxes, never the account."""
    grant = _issue(
        store,
        window_ms=REPEAT_WINDOW_MS,
        kind=kind,
        owner=parent.owner,
        root=parent.root,
        sandbox=parent.sandbox or sandbox,
        key=key and hashed(kind, parent.id, sandbox or "", key),
    )
    if kind == "visitor":
        _revoke_oldest_devices(store, grant)
    return grant


def share(store: Store, sandbox: str, run: str, bundle: str, size: int, key: str | None) -> Grant:
    """Create a share link's grant, or return the one that was created with this `key`.

    It is not derived from the sharer's grant, so the link outlives their session.
    """
    grant_id, most = new_id(), store.config.shares_per_sandbox
    grant = {"id": grant_id, "root": grant_id, "key": key or grant_id, "kind": "share"}
    about = {"owner": "nobody", "sandbox": sandbox, "run": run, "bundle": bundle, "bytes": size}
    if (row := store.registry.write(_SHARE, grant=grant | about, most=most).first) is None:
        raise NotFound("This sandbox has been deleted.")
    if not (row["prior"] or row["fits"]):
        detail = f"This sandbox has its limit of {most} links. Revoke one first."
        raise Conflict(detail, code="too_many_shares")
    return _grant(
        row["prior"] or {"created_at": row["now"], "used_at": row["now"], **grant, **about}
    )


def revoke_share(store: Store, grant: Grant) -> None:
    store.registry.write(_UNSHARE, id=grant.id)


def of_sandbox(store: Store, sandbox: str, kind: Kind) -> list[Grant]:
    found = store.registry.read(_OF_SANDBOX, sandbox=sandbox, kind=kind)
    return [_grant(row["grant"]) for row in found.rows]


def for_unclaimed_agent(store: Store, owner: str, sandbox: str) -> Grant:
    """A grant for an agent that opened its own sandbox, which no person has claimed yet."""
    return _issue(store, kind="agent", owner=owner, sandbox=sandbox)


def revoke(store: Store, grant: Grant) -> None:
    store.registry.write(_REVOKE if grant.root == grant.id else _REVOKE_ONE, id=grant.id)
    notify(store, access_group(grant.owner))


def any_exist(store: Store) -> bool:
    return bool(store.registry.read(_ANY).rows)


def token_for(store: Store, grant: Grant) -> str:
    return signing.sign(store, "grant", grant.id)


def authenticate(store: Store, token: str, address: str = "") -> Grant:
    grant_id, secret = read_token(store, token)
    return find(store, grant_id, address, secret=secret)


def read_token(store: Store, token: str) -> tuple[str, str | None]:
    """The id of the token's grant, and the secret if it is an API token."""
    if token.startswith(API_TOKEN_PREFIX):
        grant_id, _, secret = token.removeprefix(API_TOKEN_PREFIX).partition("_")
        if is_id(grant_id):
            return grant_id, secret
    elif signed_id := signing.verified(store, "grant", token):
        return signed_id, None
    raise Unauthenticated("This token is not one of this site's.")


def find(store: Store, grant_id: str, address: str = "", *, secret: str | None = None) -> Grant:
    row = store.registry.read(_FIND, id=grant_id, address=address or "none").first
    return accept(store, row["token"] if row else None, secret)


def accept(store: Store, row: Row | None, secret: str | None) -> Grant:
    """The grant that was found, unless it has expired or is blocked."""
    lifetime = store.config.grant_idle_seconds * 1000
    # After an outage, deadlines move on before anyone is told that theirs has passed.
    if row and downtime.is_overdue(store, row["silence"] or 0):
        with suppress(GraphFull):
            downtime.catch_up(store)
    if (
        row is None
        or _has_expired(store, row, lifetime)
        or not _secret_matches(secret, row["grant"])
    ):
        raise Unauthenticated("This token has expired or been revoked.")
    if row["block"]:
        raise Blocked
    # Each write is synced to disk, so use is recorded only now and then.
    if row["idle"] > min(lifetime / 100, store.config.unused_visitor_seconds * 100, TOUCH_MS):
        with suppress(GraphFull):
            store.registry.write(_TOUCH, ids=[row["grant"]["id"], row["grant"]["root"]])
    return _grant(row["grant"])


def _has_expired(store: Store, row: Row, lifetime: int) -> bool:
    if row["idle"] <= lifetime or row["grant"]["kind"] == "share":
        return False
    used_at = row["grant"]["used_at"]
    return downtime.has_passed(store, used_at, used_at + lifetime)


def _secret_matches(secret: str | None, stored: Mapping[str, Any]) -> bool:
    return secret is None or hmac.compare_digest(hashed(secret), stored.get("secret", ""))


def _revoke_oldest_devices(store: Store, new: Grant) -> None:
    """Keep the owner within `devices_per_owner`. Sessions and recovered devices count apart."""
    which = {"owner": new.owner, "roots": new.root == new.id}
    for row in store.registry.read(_SURPLUS, **which, kept=store.config.devices_per_owner).rows:
        revoke(store, _grant(row["grant"]))


def _issue(
    store: Store, *, unused: bool = False, window_ms: int = KEY_WINDOW_MS, **fields: str | None
) -> Grant:
    grant_id = new_id()
    grant = {"id": grant_id, "root": grant_id, "key": grant_id}
    grant |= {name: value for name, value in fields.items() if value}
    row = store.registry.write(_ISSUE, grant=grant, unused=unused, window=window_ms).rows[0]
    return _grant({"created_at": row["now"], "used_at": row["now"], **row["grant"]})


def _grant(stored: Mapping[str, Any]) -> Grant:
    return Grant(**{name: stored.get(name) for name in Grant.__dataclass_fields__})  # type: ignore[arg-type]
