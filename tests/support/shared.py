"""The engines, the site and the installation that all tests in a process share.

Each copy forks the whole server, so a file's graphs are deleted after it.
"""

import pytest

from forkyard.core.catalog import Catalog
from forkyard.runs import pruning
from forkyard.sandboxes import registry
from forkyard.storage.store import Store
from support.local import Local
from support.stack import PLUGINS, Engines, Site

END_OF_TIME = 2**47


class Shared:
    def __init__(self):
        self.engines = None
        self.stores = []

    def clear(self):
        for store in self.stores:
            while sandboxes := registry.expired(store, END_OF_TIME):
                for sandbox_id in sandboxes:
                    registry.remove(store, sandbox_id)
                    pruning.erase(store, sandbox_id)
        if self.engines:
            kept = tuple(f"{store.config.namespace}:" for store in self.stores)
            server = Store.connect(self.engines.config).server
            for name in server.names():
                if not name.startswith(kept):
                    server.graph(name).delete()


shared = Shared()


@pytest.fixture(scope="module", autouse=True)
def _cleared_afterwards():
    yield
    shared.clear()


@pytest.fixture(scope="session")
def engines():
    with Engines() as shared.engines:
        yield shared.engines
    shared.engines = None


@pytest.fixture(scope="session")
def site(engines, model_server):
    settings = {
        "pool_size": 3,
        "load_test_workers": 1,
        "web_workers": 2,
        "metrics_token": "an example token",
    }
    settings |= model_server.settings
    with Site(engines, env={"PYTHONPATH": str(PLUGINS)}, **settings) as running:
        shared.stores.append(Store.connect(running.config))
        yield running


@pytest.fixture(scope="session")
def local(engines):
    """Every installed scenario, in this process."""
    installation = Local(
        engines.config, Catalog.installed(), namespace="local", pool_size=0, bundles_per_minute=1000
    )
    shared.stores.append(installation.store)
    return installation
