"""Who sits in each seat. The graph knows a seat only by its id.

A record is a row of the roster, a name that someone typed, or one that single sign-on gave.
Merging seats leaves both records as they are: the merged seat goes by its row, if it has one.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace

from mongoengine import BooleanField, DictField, Document, IntField, ListField, StringField
from pymongo import UpdateOne

from forkyard.classes import seats, teams
from forkyard.classes.seats import Seat
from forkyard.settings.config import Config
from forkyard.storage.store import Store
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, stored_as

FORMER_NAMES_KEPT = 20


class StoredLearner(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    classroom = StringField(required=True)
    name = StringField(required=True)
    email = StringField()
    student_id = StringField()
    on_roster = BooleanField()
    former_names = ListField(StringField())
    mailed_code = StringField()
    kept_apart_from = ListField(StringField(), default=None)
    columns = DictField()
    lms_account = StringField()

    meta = stored_as("learners", "classroom")


@dataclass(frozen=True)
class Learner:
    id: str
    """The id of the seat that the record was made for."""
    name: str
    email: str = ""
    student_id: str = ""
    on_roster: bool = False
    former_names: list[str] = field(default_factory=list)
    """The names that staff changed. A roster that still has one means this learner."""
    mailed_code: str = ""
    """A hash of the code that was last mailed, and of where it went."""
    kept_apart_from: list[str] | None = None
    """Set once staff have said that a typed name is a person of their own, and none of these."""
    columns: dict[str, str] = field(default_factory=dict)
    """The roster's cells that an LMS wants back with the grades."""
    lms_account: str = ""
    """Set if an LMS says that this is their seat."""


def name_key(name: str) -> str:
    """The same for “Lovelace, Ada” and “ada lovelace”, with or without a Latin letter's accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not "\u0300" <= c <= "\u036f" and c not in "'\u2019.")
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return " ".join(sorted(spaced.split())) or name


def id_key(student_id: str) -> str:
    """The same with or without the # that Brightspace puts first, and that old rosters kept."""
    return student_id.casefold().removeprefix("#")


def of_seat(seat: Seat, records: Mapping[str, Learner]) -> Learner:
    """The seat's learner. The name is empty if a join or an import was cut short."""
    own = [records[each] for each in seat.ids if each in records]
    return min(own, key=lambda each: not each.on_roster, default=Learner(seat.id, ""))


def in_seat(config: Config, seat: Seat) -> Learner:
    return of_seat(seat, _where(config, id__in=seat.ids))


def in_team(store: Store, seat: Seat) -> dict[str, str]:
    """The names of the seat's team, itself included, by their seats' ids."""
    found = (
        seats.find(store, each) for each in (teams.members(store, seat.team) if seat.team else ())
    )
    return {each.seat.id: in_seat(store.config, each.seat).name for each in found if each}


def of_class(config: Config, class_id: str) -> dict[str, Learner]:
    return _where(config, classroom=class_id)


def save(
    config: Config, class_id: str, people: Iterable[Learner], *, only_new: bool = False
) -> None:
    changes = []
    for person in people:
        stored = StoredLearner(**asdict(person), classroom=class_id).to_mongo()
        change = {"$setOnInsert" if only_new else "$set": stored}
        changes.append(UpdateOne({"_id": stored.pop("_id")}, change, upsert=True))
    with accounts_database(config):
        if changes:
            ensure_indexes(StoredLearner)
            StoredLearner._get_collection().bulk_write(changes)


def rename(config: Config, seat: Seat, name: str) -> None:
    known = in_seat(config, seat)
    former = [each for each in dict.fromkeys([*known.former_names, known.name]) if each != name]
    # The first is the roster's own, so it stays however many follow.
    del former[1:-FORMER_NAMES_KEPT]
    save(config, seat.classroom, [replace(known, name=name, former_names=former)])


def note_mailed(config: Config, learner: Learner, mailed_code: str) -> None:
    with accounts_database(config):
        StoredLearner.objects(id=learner.id).update_one(mailed_code=mailed_code)


def forget(config: Config, class_id: str, seat: Seat | None = None) -> None:
    """Delete the names of one seat, or of the whole class."""
    with accounts_database(config):
        StoredLearner.objects(classroom=class_id, **({"id__in": seat.ids} if seat else {})).delete()


def _where(config: Config, **wanted: object) -> dict[str, Learner]:
    with accounts_database(config):
        found = list(StoredLearner.objects(**wanted).as_pymongo())
    names = [each.name for each in fields(Learner)]
    return {
        row["_id"]: Learner(row["_id"], **{name: row[name] for name in names if name in row})
        for row in found
    }
