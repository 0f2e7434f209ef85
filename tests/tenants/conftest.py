from urllib.parse import urlsplit

import httpx
import pymongo
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.wsgi import get_wsgi_application

from support import api


class InProcess:
    """Stands in for a site: the web application, served inside the test's own process."""

    url = "http://localhost"

    def __init__(self, local):
        self.local, self.config = local, local.store.config
        self._application = get_wsgi_application()

    def transport(self, address="127.0.0.1"):
        return httpx.WSGITransport(self._application, remote_addr=address)

    def browser(self, address):
        """A client that keeps cookies, at a made-up address."""
        return httpx.Client(transport=self.transport(address), base_url=f"{self.url}/api/v1")


@pytest.fixture
def in_process(toy, monkeypatch):
    """With a database of its own, and cheap password hashes."""
    config = toy.store.config
    own = urlsplit(config.mongo_url)._replace(path=f"/{config.namespace}").geturl()
    served = InProcess(toy.configured(mongo_url=own, pool_size=0))
    for module in ("endpoint", "tracing"):
        monkeypatch.setattr(
            f"forkyard.web.common.{module}.current_services", lambda: served.local.services
        )
    monkeypatch.setattr(api, "_client", api._NoCookies(transport=served.transport()))
    monkeypatch.setattr(PBKDF2PasswordHasher, "iterations", 1000)
    yield served
    with pymongo.MongoClient(own) as client:
        client.drop_database(config.namespace)
