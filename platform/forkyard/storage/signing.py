"""Signed values. Tokens are signatures, so the registry holds no secret."""

import base64
import hmac

from forkyard.storage.store import Store


def sign(store: Store, purpose: str, value: str) -> str:
    mac = hmac.digest(store.config.secret_key.encode(), f"{purpose}:{value}".encode(), "sha256")
    return f"{value}.{base64.urlsafe_b64encode(mac).decode().rstrip('=')}"


def verified(store: Store, purpose: str, signed: str) -> str | None:
    """The value, if this installation signed it for this purpose."""
    value = signed.rpartition(".")[0]
    genuine = signed.isascii() and hmac.compare_digest(signed, sign(store, purpose, value))
    return value if genuine else None
