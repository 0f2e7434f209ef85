"""An account's sessions and API tokens. Each is a grant, so using one needs no MongoDB."""

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.errors import Conflict, NotFound
from forkyard.storage.store import Store, moment
from tenants.accounts.records import NewApiToken, SessionRecord

# In each, the first that a User-Agent names is the true one.
_BROWSERS = {
    "Edg": "Edge",
    "OPR": "Opera",
    "Firefox": "Firefox",
    "Chrom": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "Android": "Android",
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Windows": "Windows",
    "CrOS": "ChromeOS",
    "Mac OS": "macOS",
    "Linux": "Linux",
}


def device_label(user_agent: str) -> str:
    """A name such as "Firefox on Linux". The header itself is not stored."""
    browser, system = (
        next((name for mark, name in known.items() if mark in user_agent), None)
        for known in (_BROWSERS, _SYSTEMS)
    )
    return " on ".join(filter(None, (browser, system))) or "A script"


def listed(store: Store, caller: Grant, account_id: str, *, api: bool) -> list[SessionRecord]:
    """The account's API tokens, or its sessions."""
    return [_record(each, caller) for each in _of_kind(store, account_id, api)]


def new_api_token(store: Store, account_id: str, name: str, key: str | None) -> NewApiToken:
    most = store.config.tokens_per_account
    if len(_of_kind(store, account_id, api=True)) >= most:
        detail = f"You have the limit of {most:,} API tokens. Revoke one first."
        raise Conflict(detail, code="too_many_tokens")
    grant, token = grants.new_api_token(store, account_id, name, key)
    return NewApiToken(**dict(_record(grant, None)), token=token)


def revoke(store: Store, account_id: str, grant_id: str, *, api: bool) -> None:
    found = [each for each in _of_kind(store, account_id, api) if each.id == grant_id]
    if not found:
        raise NotFound(f"You have no such {'API token' if api else 'session'}.")
    grants.revoke(store, found[0])


def revoke_other_sessions(store: Store, account_id: str, kept: Grant) -> None:
    for grant in _of_kind(store, account_id, api=False):
        if grant.id != kept.id:
            grants.revoke(store, grant)


def revoke_all(store: Store, account_id: str, *, sparing: Grant | None = None) -> None:
    for grant in grants.of_account(store, account_id):
        if sparing is None or grant.id != sparing.id:
            grants.revoke(store, grant)


def _of_kind(store: Store, account_id: str, api: bool) -> list[Grant]:
    return [each for each in grants.of_account(store, account_id) if bool(each.secret) == api]


def _record(grant: Grant, caller: Grant | None) -> SessionRecord:
    return SessionRecord(
        id=grant.id,
        name=grant.label or "",
        created_at=moment(grant.created_at),
        used_at=moment(grant.used_at),
        current=caller is not None and caller.id == grant.id,
    )
