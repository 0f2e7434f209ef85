"""Reads a class's roster from a CSV or xlsx file, and says why any row is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from forkyard.errors import BadInput
from forkyard.kit.tables import Row, Sheet, folded, read_table
from forkyard.kit.tables.cells import BLANKS, clean, is_error, is_total_label
from tenants.classes.learners import id_key
from tenants.classes.roster_columns import Layout, bare_layout, headed_layout, layout_under

MAX_NAME_LENGTH = 80
MAX_EMAIL_LENGTH = 254
MAX_ID_LENGTH = 64
_MAX_QUOTE_LENGTH = 120
_MAX_PROBLEMS = 2_000
_MAY_BE_HEADER = (
    "No header was recognised, so this row was taken for a person. If it is the header, delete it."
)

_NAMED_ADDRESS = re.compile(r"([^<>@]*)[<(]\s*([^<>()\s]*@[^<>()\s]*)\s*[>)][,;]?")
_REMARK = re.compile(
    r"(points( possible)?|date)[\W\d]*|(.*: ?)?\d+ (students|learners|people|rows)\W*|"
    r"(exported|generated|printed) (on|by|at|\d).*|page \d+.*|#\s.*",
    re.IGNORECASE,
)
# The accounts through which staff see a course as a student, in Blackboard and Brightspace.
_PREVIEW_USER = re.compile(r"_previewuser\b|\bzz(demo|student)\b", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# Someone may type the name Nan in lower case.
_PLACEHOLDERS = BLANKS - {"nan"}


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    email: str
    student_id: str
    note: str = ""
    columns: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def named(self) -> bool:
        """False where the address or the id stands in for a name."""
        return self.name != _stand_in(self.email, self.student_id)


@dataclass(frozen=True)
class RowProblem:
    row: int
    text: str
    message: str


@dataclass(frozen=True)
class RosterFile:
    people: list[Person]
    problems: list[RowProblem]
    columns: dict[str, str]


class _LeftOut(Exception):
    """Why a row is no person."""


def read_roster(content: bytes, max_people: int) -> RosterFile:
    try:
        sheets = read_table(content)
    except BadInput as refusal:
        raise _unusable(refusal.detail) from refusal
    sheet, layout, problems = _choose(sheets)
    problems += _above_the_header(sheet, layout)
    people: list[Person] = []
    known: dict[tuple[str, str], Person] = {}
    for row, row_layout in _entries(sheet, layout):
        try:
            person = _person(row, row_layout, sheet.guessed_encoding)
            _check_duplicate(person, known)
            # With no address to prove it a person, it may be a header in a language that we lack.
            if row_layout.header is None and row is sheet.rows[0] and not person.email:
                person = replace(person, note=f"{_MAY_BE_HEADER} {person.note}".strip())
            people.append(person)
        except _LeftOut as reason:
            problems.append(RowProblem(row.number, _quote(row), str(reason)))
        if len(people) > max_people:
            raise _unusable(
                f"The file lists more than {max_people:,} people, which is the limit. "
                "Split it between classes."
            )
        if len(problems) > _MAX_PROBLEMS:
            raise _unusable(
                f"Over {_MAX_PROBLEMS:,} rows can't be used. Keep one row for each person."
            )
    if not people and not problems:
        raise _unusable("The file has a header but no people. Add a row for each person.")
    return RosterFile(people, problems, layout.titles())


def _unusable(detail: str) -> BadInput:
    return BadInput(detail, code="bad_roster")


def _choose(sheets: list[Sheet[list[Row]]]) -> tuple[Sheet[list[Row]], Layout, list[RowProblem]]:
    """The sheet that says most about its people, and a word about each other one with a list."""
    lists = [(sheet, layout) for sheet in sheets if (layout := headed_layout(sheet))]
    lists = lists or [(sheet, layout) for sheet in sheets if (layout := bare_layout(sheet))]
    if not lists:
        raise _unusable(
            f"No column of names or email addresses was found; the first row is "
            f"“{_quote(sheets[0].rows[0])}”. Put a header above the list, such as Name, Email, "
            "Student ID."
        )
    chosen, layout = max(
        lists,
        key=lambda pair: (
            pair[1].body < len(pair[0].rows),
            len(pair[1].titles()),
            pair[1].names_people,
        ),
    )
    message = f"Only the sheet “{chosen.title}” was read. To import this one, save it on its own."
    others = [sheet for sheet, _ in lists if sheet is not chosen]
    problems = [RowProblem(s.rows[0].number, f"Sheet “{s.title}”", message) for s in others]
    return chosen, layout, problems


def _above_the_header(sheet: Sheet[list[Row]], layout: Layout) -> list[RowProblem]:
    """Sorting a whole sheet moves its header down among the people."""
    if not (header := layout.header):
        return []
    filled = sum(map(bool, header.cells))
    return [
        RowProblem(row.number, _quote(row), f"This is above the header in row {header.number}.")
        for row in sheet.rows[: layout.body]
        if row.number < header.number
        if any("@" in cell for cell in row.cells) or sum(map(bool, row.cells)) >= filled
    ]


def _entries(sheet: Sheet[list[Row]], layout: Layout) -> Iterator[tuple[Row, Layout]]:
    """The rows below the header, each with the layout of the last header above it."""
    for index, row in enumerate(sheet.rows[layout.body :], layout.body):
        if layout.header is None:
            if all("@" in cell for cell in row.cells):  # recipients, pasted from an email
                yield from ((Row(row.number, (c,)), Layout(email=(0,))) for c in row.cells)
                continue
        elif row.cells == layout.header.cells:
            continue
        elif (again := layout_under(row, [])) and len(again.titles()) > 1:
            layout = layout_under(row, sheet.rows[index + 1 : index + 50]) or again
            continue
        yield _rejoin_split_name(row, layout), layout


def _rejoin_split_name(row: Row, layout: Layout) -> Row:
    """Joins a name such as Lovelace, Ada that was typed without quotes, and so split in two."""
    if not layout.header or len(layout.name) != 1:
        return row
    (at,) = layout.name
    if len(row.cells) != len(layout.header.cells) + 1 or re.search(r"[\d@]", row.at(at + 1)):
        return row
    pushed_along = any(c > at and "@" in row.at(c + 1) for c in layout.email)
    if len(row.cells) > 2 and not pushed_along:
        return row
    name = f"{row.cells[at]}, {row.cells[at + 1]}"
    return row._replace(cells=(*row.cells[:at], name, *row.cells[at + 2 :]))


def _person(row: Row, layout: Layout, guessed_encoding: str) -> Person:
    notes: list[str] = []
    name, written, student_id = (
        _value(row, columns, notes) for columns in (layout.name, layout.email, layout.student_id)
    )
    if max(len(name), len(written)) > MAX_NAME_LENGTH + MAX_EMAIL_LENGTH + 5:
        raise _LeftOut(f"A cell is too long: a name may have {MAX_NAME_LENGTH} characters.")
    name, address_in_name = _split_address(name)
    name_in_address, address = _split_address(written)
    # Among addresses with no header, a cell without one is a name; under Email, it is a mistake.
    is_name = layout.email == layout.name or not (layout.header or layout.name or "@" in written)
    if not address and not is_name:
        name_in_address, address = "", written
    name, address = name or name_in_address, address or address_in_name
    email = _email(address)
    is_test_student = not email and name.lower() in ("student, test", "test student")
    if is_test_student or any(map(_PREVIEW_USER.search, (name, student_id))):
        raise _LeftOut("This is the account with which staff preview a course, not a person.")
    if not email and (_is_remark(name) or _is_labelled_total(row, layout)):
        raise _LeftOut("This is a total or a remark, not a person.")
    if address and not email:
        notes.append(f"“{address}” is not an email address, so it was left out.")
    if _ROUNDED_NUMBER.fullmatch(student_id):
        notes.append(f"A spreadsheet rounded the id to {student_id}. Format its column as text.")
        student_id = ""
    student_id = _id_in(student_id)
    if not any(c.isalnum() for c in name + email + student_id):
        raise _LeftOut(" ".join(["There is no name, email address or id here.", *notes]))
    if not name:
        name = _stand_in(email, student_id)
        notes.append(f"No name was given, so the {'email address' if email else 'id'} stands in.")
    for what, value, longest in (
        ("name", name, MAX_NAME_LENGTH),
        ("id", student_id, MAX_ID_LENGTH),
    ):
        if len(value) > longest:
            raise _LeftOut(f"The {what} is too long. Shorten it to {longest} characters.")
    if "\ufffd" in name or re.search(r"\w\?\w|\?\?|[ÃÂ][\x80-\xbf]", name):
        notes.append("Some letters were damaged when the file was saved. Check the spelling.")
    elif guessed_encoding and not name.isascii():
        notes.append(f"The file's encoding was taken to be {guessed_encoding}. Check the spelling.")
    kept = {
        title: _id_in(_value(row, (at,), []))[:MAX_EMAIL_LENGTH]
        for title, at in layout.kept_columns().items()
    }
    return Person(row.number, name, email, student_id, " ".join(notes), kept)


def _id_in(text: str) -> str:
    # Brightspace puts # before every id.
    return re.sub(r"^'(?=\d)|^(\d+)\.0$", r"\1", text.removeprefix("#"))


def _stand_in(email: str, student_id: str) -> str:
    return (email.rpartition("@")[0] or student_id)[:MAX_NAME_LENGTH]


def _is_remark(text: str) -> bool:
    return is_total_label(text) or _REMARK.fullmatch(text) is not None


def _is_labelled_total(row: Row, layout: Layout) -> bool:
    """Whether the row starts with a word such as Sum, which is not just one part of a name."""
    first_cell = next(cell for cell in row.cells if cell)[:_MAX_QUOTE_LENGTH]
    parts = sum(any(map(str.isalpha, row.at(column))) for column in layout.name)
    return parts < 2 and _is_remark(first_cell)


def _value(row: Row, columns: tuple[int, ...], notes: list[str]) -> str:
    parts = []
    for text in (_clean(row.at(column)) for column in columns):
        if is_error(text):
            notes.append(f"A formula gives {text}. Recalculate the sheet, and save it again.")
        elif text and text not in _PLACEHOLDERS:
            parts.append(text)
    return " ".join(parts)


def _clean(text: str) -> str:
    return " ".join(clean(text).split())


def _split_address(text: str) -> tuple[str, str]:
    """The name and the address in a cell, which may hold either or both."""
    if match := _NAMED_ADDRESS.fullmatch(text):
        return match[1].strip(" \"'"), match[2]
    return ("", text) if _email(text) else (text, "")


def _email(text: str) -> str:
    address = text.lower().removeprefix("mailto:").strip(",;")
    try:
        validate_email(address)
    except ValidationError:
        return ""
    return address if len(address) <= MAX_EMAIL_LENGTH else ""


def _check_duplicate(person: Person, known: dict[tuple[str, str], Person]) -> None:
    """Refuse a person who can't be told from someone above. Otherwise add them to `known`."""
    name = ("name", person.name.casefold().replace("\u2019", "'"))
    marks = (("email address", person.email), ("id", id_key(person.student_id)))
    keys = [key for key in marks if key[1]]
    for key in keys or [name]:
        if not (earlier := known.get(key)):
            continue
        if not keys:
            raise _LeftOut(
                f"A duplicate of row {earlier.row}. If this is another person of that name, "
                "add an email address or an id."
            )
        for what, mine, theirs in (
            ("email address", person.email, earlier.email),
            ("id", person.student_id, earlier.student_id),
            ("name", _name_words(person), _name_words(earlier)),
        ):
            if mine and theirs and mine.casefold() != theirs.casefold():
                raise _LeftOut(
                    f"Conflicts with row {earlier.row}, which has the same {key[0]} but another "
                    f"{what}. Correct one of them."
                )
        raise _LeftOut(f"A duplicate of row {earlier.row}.")
    for key in [*keys, name]:
        known.setdefault(key, person)


def _name_words(person: Person) -> str:
    if person.name in (person.email.rpartition("@")[0], person.student_id):
        return ""
    return " ".join(sorted(map(folded, person.name.split())))


def _quote(row: Row) -> str:
    text = _clean(", ".join(cell for cell in row.cells if cell)[: 2 * _MAX_QUOTE_LENGTH])
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 1] + "…"
