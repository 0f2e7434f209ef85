"""Grants: revocable rights to sandboxes, which need no account. A token names one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from forkyard.errors import Unauthenticated
from forkyard.graph.statement import Statement
from forkyard.sandbox import signing
from forkyard.sandbox.store import Store, new_id

Kind = Literal["visitor", "seat", "agent", "share"]

VISITOR_PREFIX = "visitor-"
# While it holds, a visitor's idempotency key is as good as their token.
KEY_WINDOW_MS = 60_000

_ISSUE = Statement(
    "grants.issue",
    """
    OPTIONAL MATCH (prior:Grant {key: $grant.key}) WHERE prior.created_at > timestamp() - $window
    WITH collect(prior)[0] AS prior, timestamp() AS now
    FOREACH (_ IN CASE WHEN prior IS NULL THEN [1] ELSE [] END |
      CREATE (g:Grant {created_at: now, used_at: now}) SET g += $grant)
    RETURN coalesce(properties(prior), $grant) AS grant, now
    """,
)
_FIND = Statement(
    "grants.find",
    "MATCH (g:Grant {id: $id}) RETURN properties(g) AS grant, timestamp() - g.used_at AS idle",
)
_SHARES = Statement(
    "grants.shares",
    """
    MATCH (g:Grant {sandbox: $sandbox, kind: 'share'})
    RETURN properties(g) AS grant ORDER BY g.created_at DESC
    """,
)
_TOUCH = Statement("grants.touch", "MATCH (g:Grant {id: $id}) SET g.used_at = timestamp()")
_REVOKE = Statement("grants.revoke", "MATCH (g:Grant {root: $id}) DELETE g")
_REVOKE_ONE = Statement("grants.revoke_one", "MATCH (g:Grant {id: $id}) DELETE g")
_EXPIRE = Statement(
    "grants.expire", "MATCH (g:Grant) WHERE g.used_at < $before WITH g LIMIT 1000 DELETE g"
)


@dataclass(frozen=True)
class Grant:
    id: str
    kind: Kind
    owner: str
    """Whose sandboxes it reaches: a visitor or an account."""
    root: str
    """The grant that it descends from, or its own id. Revoking that revokes this."""
    sandbox: str | None = None
    """The one sandbox that it is limited to, if any."""
    account: str | None = None
    """Set where its holder signed in."""
    run: str | None = None
    bundle: str | None = None
    """The run that a share shows, and the file that holds it as it was shared."""
    key: str = ""
    """The hashed idempotency key that it was asked for with."""
    created_at: int = 0

    @property
    def actor(self) -> str:
        """How its holder is named in events."""
        return f"{self.kind}:{self.id[:8]}"

    @property
    def anonymous(self) -> bool:
        return self.kind == "visitor" and self.owner.startswith(VISITOR_PREFIX)


def new_visitor(store: Store, key: str | None = None) -> Grant:
    """A new visitor, or the one made with the same `key` in the last minute."""
    return _issue(store, kind="visitor", owner=VISITOR_PREFIX + new_id(), key=key)


def for_account(store: Store, account: str) -> Grant:
    return _issue(store, kind="visitor", owner=f"account-{account}", account=account)


def derive(store: Store, parent: Grant, kind: Kind, sandbox: str | None = None) -> Grant:
    """A grant for another device or an agent. It reaches sandboxes, never the account."""
    return _issue(
        store, kind=kind, owner=parent.owner, root=parent.root, sandbox=parent.sandbox or sandbox
    )


def share(store: Store, sandbox: str, run: str, bundle: str, key: str | None) -> Grant:
    """A grant of its own, so that signing in or out leaves a link that was sent working."""
    return _issue(
        store, kind="share", owner="nobody", sandbox=sandbox, run=run, bundle=bundle, key=key
    )


def shares_of(store: Store, sandbox: str) -> list[Grant]:
    return [_grant(row["grant"]) for row in store.registry.read(_SHARES, sandbox=sandbox).rows]


def revoke(store: Store, grant: Grant) -> None:
    store.registry.write(_REVOKE if grant.root == grant.id else _REVOKE_ONE, id=grant.id)


def token_for(store: Store, grant: Grant) -> str:
    return signing.sign(store, "grant", grant.id)


def authenticate(store: Store, token: str) -> Grant:
    grant_id = signing.verified(store, "grant", token)
    if grant_id is None:
        raise Unauthenticated("This token is not one of this site's.")
    return find(store, grant_id)


def find(store: Store, grant_id: str) -> Grant:
    row = store.registry.read(_FIND, id=grant_id).first
    lifetime = store.config.grant_idle_seconds * 1000
    if row is None or row["idle"] > lifetime:
        raise Unauthenticated("This token has expired or been revoked.")
    # Each write is synced to disk, so use is recorded only now and then.
    if row["idle"] > lifetime / 100:
        store.registry.write(_TOUCH, id=grant_id)
    return _grant(row["grant"])


def expire_idle(store: Store, now: int) -> None:
    store.registry.write(_EXPIRE, before=now - store.config.grant_idle_seconds * 1000)


def _issue(store: Store, **fields: str | None) -> Grant:
    grant_id = new_id()
    grant = {"id": grant_id, "root": grant_id, "key": grant_id}
    grant |= {name: value for name, value in fields.items() if value}
    row = store.registry.write(_ISSUE, grant=grant, window=KEY_WINDOW_MS).rows[0]
    return _grant({"created_at": row["now"], **row["grant"]})


def _grant(stored: Mapping[str, Any]) -> Grant:
    return Grant(**{name: stored.get(name) for name in Grant.__dataclass_fields__})  # type: ignore[arg-type]
