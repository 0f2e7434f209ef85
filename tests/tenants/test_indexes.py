import threading

import pymongo
import pytest

from support.stack import Engines
from tenants.accounts import accounts


@pytest.fixture
def mongo():
    """One that no site uses, since a test locks it."""
    with Engines(only=["mongo"]) as own, pymongo.MongoClient(own.config.mongo_url) as client:
        yield own.config, client


def test_a_write_waits_for_indexes_that_are_slow_to_build(mongo, email):
    config, client = mongo
    # Reads go on while it is locked, as they do when the disk is slow.
    client.admin.command("fsync", lock=True)
    unlock = threading.Timer(2.5, client.admin.command, ["fsyncUnlock"])
    unlock.start()
    try:
        assert accounts.create(config, email)
    finally:
        unlock.join()
    assert accounts.create(config, email) is None


def test_indexes_are_made_again_after_their_collection_is_dropped(mongo, email):
    config, client = mongo
    for _ in range(2):
        assert accounts.create(config, email)
        assert accounts.create(config, email) is None
        client.get_default_database().accounts.drop()
