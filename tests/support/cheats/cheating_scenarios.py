"""The toy scenario with one more tool, which breaks a rule. The graph-off proof must catch each."""

from dataclasses import replace

import pymongo
import toy_scenario as toy

from forkyard.kit import Answer, Data, NoArguments, Reader, answered, tool
from forkyard.settings.config import load_config

_cache = {}


class Count(Data):
    count: int


@tool("Cached levels")
def cached_levels(world: Reader, arguments: NoArguments) -> Answer[toy.Levels]:
    """It keeps its first answer."""
    if not _cache:
        _cache["answer"] = toy.levels(world, arguments)
    return _cache["answer"]


@tool("Count the accounts")
def count_accounts(_world: Reader, _: NoArguments) -> Answer[Count]:
    """It reads its number from MongoDB."""
    with pymongo.MongoClient(load_config().mongo_url, serverSelectionTimeoutMS=200) as client:
        count = client.get_default_database().accounts.count_documents({})
    return answered(f"{count} accounts.", Count(count=count))


caching = replace(toy.scenario, id="caching", tools=[*toy.scenario.tools, cached_levels])
mongo_reading = replace(
    toy.scenario, id="mongo_reading", tools=[*toy.scenario.tools, count_accounts]
)
