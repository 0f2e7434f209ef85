"""A load test's tenants have no quotas, and don't count toward anyone else's."""

from forkyard.settings.config import Config

LOAD_TEST_PREFIX = "loadtest-"
NO_LIMIT = 2**48

_QUOTAS = (
    "events_per_sandbox",
    "log_bytes",
    "max_awake",
    "max_sandboxes",
    "sandboxes_per_address",
    "sandboxes_per_visitor",
)
_LIFTED = dict.fromkeys(_QUOTAS, NO_LIMIT) | {
    "share_percent": 100,
    # The test deletes them. They must only outlast it.
    "sandbox_idle_seconds": 86_400,
    "sandbox_max_seconds": 86_400,
}


def is_load_test_tenant(owner: str) -> bool:
    return owner.startswith(LOAD_TEST_PREFIX)


def limits_for(owner: str, config: Config) -> Config:
    return config.model_copy(update=_LIFTED) if is_load_test_tenant(owner) else config
