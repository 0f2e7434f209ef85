"""Who sits in each seat. The graph knows a seat only by its id."""

import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from mongoengine import BooleanField, Document, IntField, ListField, StringField
from pymongo import ReplaceOne

from forkyard.sandbox import seats
from forkyard.sandbox.store import Store, moment
from forkyard.settings.config import Config
from tenants.connection import FORMAT_VERSION, accounts_database, stored_as
from tenants.records import SeatEntry


class StoredLearner(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    classroom = StringField(required=True)
    name = StringField(required=True)
    email = StringField()
    student_id = StringField()
    on_roster = BooleanField()
    keys = ListField(StringField())
    """What its learner may type to claim a seat on the roster."""

    meta = stored_as("learners", ("classroom", "keys"))


@dataclass(frozen=True)
class Learner:
    id: str
    """The seat's."""
    name: str
    email: str = ""
    student_id: str = ""
    on_roster: bool = False


def name_key(name: str) -> str:
    """The same for “Lovelace, Ada” and “ada lovelace”, with or without a Latin letter's accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not "\u0300" <= c <= "\u036f" and c not in "'\u2019.")
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return " ".join(sorted(spaced.split())) or name


def save(config: Config, class_id: str, people: Iterable[Learner]) -> None:
    changes = []
    for person in people:
        keys = [name_key(person.name), person.email.casefold(), person.student_id.casefold()]
        claims = [key for key in keys if key and person.on_roster]
        stored = StoredLearner(**asdict(person), classroom=class_id, keys=claims)
        changes.append(ReplaceOne({"_id": person.id}, stored.to_mongo(), upsert=True))
    with accounts_database(config):
        if changes:
            StoredLearner.ensure_indexes()
            StoredLearner._get_collection().bulk_write(changes)


def of_class(config: Config, class_id: str) -> list[Learner]:
    """By name."""
    return sorted(_where(config, classroom=class_id), key=lambda p: (p.name.casefold(), p.id))


def among(config: Config, seat_ids: list[str]) -> dict[str, Learner]:
    return {person.id: person for person in _where(config, id__in=seat_ids)}


def on_roster_as(config: Config, class_id: str, typed: str) -> list[Learner]:
    """Those with this name, email address or student id."""
    return _where(config, classroom=class_id, keys__in=[name_key(typed), typed.casefold()])


def count(config: Config, class_id: str) -> int:
    with accounts_database(config):
        return int(StoredLearner.objects(classroom=class_id).count())


def entries(store: Store, class_id: str) -> list[SeatEntry]:
    known = seats.of_class(store, class_id)
    return [
        SeatEntry(
            **asdict(person),
            joined_at=moment(seat.joined_at) if seat.joined_at else None,
            code=seats.code_of(store, seat.salt),
        )
        for person in of_class(store.config, class_id)
        if (seat := known.get(person.id))
    ]


def forget(config: Config, class_id: str, seat_id: str | None = None) -> None:
    """One, or all."""
    with accounts_database(config):
        StoredLearner.objects(classroom=class_id, **({"id": seat_id} if seat_id else {})).delete()


def _where(config: Config, **wanted: object) -> list[Learner]:
    with accounts_database(config):
        found = list(StoredLearner.objects(**wanted).as_pymongo())
    return [
        Learner(row["_id"], row["name"], row["email"], row["student_id"], row["on_roster"])
        for row in found
    ]
