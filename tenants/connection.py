"""The connection to MongoDB. It is made on first use, so that visitors never wait for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import mongoengine
import pymongo
from pymongo.errors import ConfigurationError, OperationFailure, PyMongoError

from forkyard.errors import SetupFailed, Unavailable
from forkyard.settings.config import Config

MIN_VERSION = 6
# A document of format 1 only lacks some fields, so it is read as it stands.
FORMAT_VERSION = 2
INDEX_BUILD_SECONDS = 30

_connecting = threading.Lock()
_connected_to: list[str] = []


def stored_as(collection: str, *indexes: Any) -> dict[str, Any]:
    """A document's `meta`. Writers make its indexes, as dropping the database drops them too."""
    return {
        "collection": collection,
        "strict": False,
        "auto_create_index": False,
        "indexes": list(indexes),
    }


def ensure_indexes(*documents: type[mongoengine.Document]) -> None:
    """Call inside `accounts_database`. A build syncs several files, so it gets more time."""
    for document in documents:
        if document.compare_indexes()["missing"]:
            with pymongo.timeout(INDEX_BUILD_SECONDS):
                document.ensure_indexes()


def now() -> datetime:
    return datetime.now(UTC)


class AccountsDown(Unavailable):
    code = "accounts_down"
    detail = "Accounts and class lists are unavailable just now. Sandboxes and seats still work."


@contextmanager
def accounts_database(config: Config) -> Iterator[None]:
    """Use documents inside this. If MongoDB is away, it says so within two seconds."""
    try:
        with _connecting:
            if _connected_to != [config.mongo_url]:
                mongoengine.disconnect()
                mongoengine.connect(config.namespace, host=config.mongo_url, **_options())
                _connected_to[:] = [config.mongo_url]
        yield
    except (PyMongoError, mongoengine.OperationError) as error:
        raise AccountsDown from error


def about_server(config: Config) -> tuple[str, int | None]:
    """Its version, and the bytes that it uses, if it lets us ask."""
    with accounts_database(config):
        client, memory = mongoengine.get_connection(), None
        version = client.server_info()["version"]
        with suppress(OperationFailure):
            memory = client.admin.command("serverStatus")["mem"]["resident"] * 2**20
    return version, memory


def check_server(config: Config) -> None:
    try:
        with pymongo.MongoClient[Any](config.mongo_url, **_options()) as client:
            about = client.server_info()
    except (ConfigurationError, OperationFailure, ValueError) as error:
        raise SetupFailed(f"FORKYARD_MONGO_URL can't be used: {error}") from error
    except PyMongoError as error:
        raise AccountsDown from error
    if about["versionArray"][0] < MIN_VERSION:
        raise SetupFailed(f"MongoDB is {about['version']}; {MIN_VERSION}.0 is the least.")


def _options() -> dict[str, Any]:
    return {
        # For a whole operation, so that a server that hangs is reported as quickly.
        "timeoutMS": 1600,
        # Closing a client is no operation, and would look for a dead server for 30 s.
        "serverSelectionTimeoutMS": 1600,
        # A lone server would otherwise acknowledge a write up to 100 ms before it is on disk.
        "journal": True,
        "tz_aware": True,
        "uuidRepresentation": "standard",
    }
