"""Gives a new embedded MongoDB its one user."""

from typing import Any
from urllib.parse import urlsplit

from pymongo import MongoClient
from pymongo.errors import ConnectionFailure, OperationFailure

from forkyard.errors import SetupFailed

_AUTHENTICATION_FAILED = 18


def ensure_user(url: str) -> bool:
    """Create the user that the URL names, unless it exists. False if MongoDB isn't up yet."""
    try:
        if not _can_sign_in(url):
            _create_first_user(url)
    except ConnectionFailure:
        return False
    except OperationFailure as error:
        raise SetupFailed(
            f"The embedded MongoDB refuses this home's password (code {error.code}). Restore the "
            "secrets.json that belongs with data/mongo, or move data/mongo away to start again "
            "with no accounts."
        ) from error
    return True


def _client(url: str) -> MongoClient[dict[str, Any]]:
    return MongoClient(url, serverSelectionTimeoutMS=2000, socketTimeoutMS=20_000)


def _can_sign_in(url: str) -> bool:
    with _client(url) as client:
        try:
            client.admin.command("ping")
        except OperationFailure as error:
            if error.code == _AUTHENTICATION_FAILED:
                return False
            raise
    return True


def _create_first_user(url: str) -> None:
    # MongoDB lets a loopback client create a user without signing in, only while it has none.
    parts = urlsplit(url)
    with _client(f"mongodb://{parts.hostname}:{parts.port}") as client:
        client.admin.command("createUser", parts.username, pwd=parts.password, roles=["root"])
