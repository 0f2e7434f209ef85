"""Daily token budgets, for each visitor and for the site. A run reserves its tokens first."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from forkyard.graph.statement import Statement
from forkyard.llm.records import ModelFailed
from forkyard.settings.config import DAY
from forkyard.storage.store import Store

SITE = "site"
MIN_TOKENS = 1000

_RESERVE = Statement(
    "budgets.reserve",
    """
    MERGE (site:Budget {key: $site}) ON CREATE SET site.day = $day, site.tokens = 0
    MERGE (own:Budget {key: $own}) ON CREATE SET own.day = $day, own.tokens = 0
    WITH site, own, $for_site - site.tokens AS site_left, $for_visitor - own.tokens AS own_left
    WITH site, own, site_left, list.sort([site_left, own_left, $wanted])[0] AS most
    WITH site, own, site_left, CASE WHEN most < $least THEN 0 ELSE most END AS granted
    SET site.tokens = site.tokens + granted, own.tokens = own.tokens + granted
    RETURN granted, site_left
    """,
)
_SETTLE = Statement(
    "budgets.settle",
    "UNWIND $keys AS key MATCH (b:Budget {key: key}) SET b.tokens = b.tokens - $unused",
)
_EXPIRE = Statement("budgets.expire", "MATCH (b:Budget) WHERE b.day < $day DELETE b")


@dataclass
class Allowance:
    granted: int
    spent: int = 0

    @property
    def left(self) -> int:
        return self.granted - self.spent


@contextmanager
def allowance(store: Store, owner: str) -> Iterator[Allowance]:
    """Reserve tokens for the block, and return those not spent. A killed worker loses them."""
    config, day = store.config, store.server.now() // (1000 * DAY)
    keys = {"site": f"{day}:{SITE}", "own": f"{day}:{owner}"}
    store.registry.write(_EXPIRE, day=day)
    least = min(MIN_TOKENS, config.model_run_tokens)
    (row,) = store.registry.write(
        _RESERVE,
        **keys,
        day=day,
        wanted=config.model_run_tokens,
        least=least,
        for_site=config.model_site_tokens,
        for_visitor=config.model_visitor_tokens,
    ).rows
    if not row["granted"]:
        whose = "This site's" if row["site_left"] < least else "Your"
        raise ModelFailed(f"{whose} budget for the model is spent until midnight UTC.")
    given = Allowance(row["granted"])
    try:
        yield given
    finally:
        store.registry.write(_SETTLE, keys=list(keys.values()), unused=given.left)
