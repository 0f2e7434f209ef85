"""Dumps an installation's MongoDB collections, and restores them into an empty database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import bson
import pymongo
from bson.raw_bson import RawBSONDocument
from pymongo.database import Database
from pymongo.errors import PyMongoError

from forkyard.settings.config import Config
from tenants.connection import AccountsDown

BATCH = 1000
AUDIT_LOG = "audit"


class Collections:
    """In its stream, each collection is a heading with its name and indexes, then its documents."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def is_empty(self) -> bool:
        with self._database() as database:
            return not any(database[name].find_one() for name in database.list_collection_names())

    def dump_accounts(self, file: IO[bytes]) -> int:
        """Dump all but the audit log, which is long. Returns the number of documents."""
        return self._dump(file, {"name": {"$ne": AUDIT_LOG}})

    def dump_audit_log(self, file: IO[bytes]) -> int:
        return self._dump(file, {"name": AUDIT_LOG})

    def _dump(self, file: IO[bytes], which: dict[str, Any]) -> int:
        count = 0
        with self._database() as database:
            for name in sorted(database.list_collection_names(filter=which)):
                indexes = [each for each in database[name].list_indexes() if each["name"] != "_id_"]
                file.write(bson.encode({"collection": name, "indexes": indexes}))
                for document in database[name].find():
                    file.write(bson.encode({"document": document}))
                    count += 1
        return count

    def restore(self, file: IO[bytes]) -> None:
        with self._database() as database:
            name, batch = "", list[Any]()
            for entry in bson.decode_file_iter(file, bson.CodecOptions(RawBSONDocument)):
                if batch and ("collection" in entry or len(batch) == BATCH):
                    database[name].insert_many(batch)
                    batch = []
                if "document" in entry:
                    batch.append(entry["document"])
                    continue
                name = entry["collection"]
                if entry["indexes"]:
                    database.command("createIndexes", name, indexes=entry["indexes"])
            if batch:
                database[name].insert_many(batch)

    def erase(self) -> None:
        with self._database() as database:
            for name in database.list_collection_names():
                database.drop_collection(name)

    @contextmanager
    def _database(self) -> Iterator[Database[Any]]:
        config = self._config
        try:
            with pymongo.MongoClient[Any](
                config.mongo_url,
                serverSelectionTimeoutMS=5000,
                journal=True,
                document_class=RawBSONDocument,
            ) as client:
                yield client.get_default_database(config.namespace)
        except PyMongoError as error:
            raise AccountsDown from error
