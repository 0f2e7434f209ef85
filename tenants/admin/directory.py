"""The names of accounts, classes and seats, for the admin's lists, which store only ids."""

from collections.abc import Collection

from mongoengine import Q

from forkyard.settings.config import Config
from tenants.accounts import accounts
from tenants.classes.classrooms import Classroom
from tenants.classes.learners import StoredLearner
from tenants.connection import accounts_database

MAX_MATCHES = 200


def names_of(config: Config, ids: Collection[str]) -> dict[str, str]:
    """The name of each of these ids that still exists."""
    with accounts_database(config):
        named = [*Classroom.objects(id__in=list(ids)), *StoredLearner.objects(id__in=list(ids))]
    return accounts.emails_of(config, ids) | {each.id: each.name for each in named}


def ids_named(config: Config, text: str) -> list[str]:
    """The ids whose account's address, class's name, or learner's name or address has the text."""
    with accounts_database(config):
        classes = Classroom.objects(name__icontains=text)
        learners = StoredLearner.objects(Q(name__icontains=text) | Q(email__icontains=text))
        named = [*classes.limit(MAX_MATCHES), *learners.limit(MAX_MATCHES)]
    return [each.id for each in (*accounts.search(config, text, 0, MAX_MATCHES), *named)]
