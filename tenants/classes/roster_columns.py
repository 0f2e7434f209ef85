"""Finds which columns of a roster hold names, email addresses and ids."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from forkyard.kit.tables import Row, Sheet

# Within a field, the earlier spelling wins: Canvas has both "SIS User ID" and its own "ID".
_SPELLINGS = {
    "name": """full name, student name, student full name, learner name, participant name,
        display name, name, names, your name, student, students, learner, participant, pupil,
        attendee, sortable name, last name first name, first name last name, first name surname,
        first and last name, vollständiger name, name vorname, nom complet, nom prénom,
        nom et prénom, étudiant, élève, nombre completo, nombre y apellidos, apellidos y nombre,
        alumno, estudiante, nome completo, aluno, nome e cognome, studente, naam, namn, navn,
        imię i nazwisko, ad soyad, фио, ονοματεπώνυμο, 姓名, 氏名, 名前, 이름, 성명""",
    "first": """first name, given name, given names, forename, first, student first name, vorname,
        prénom, nombre, nombres, nome, voornaam, förnamn, fornavn, imię, jméno, имя, 名""",
    "last": """last name, surname, family name, last, student last name, nachname, familienname,
        nom de famille, nom, apellidos, apellido, sobrenome, cognome, achternaam, efternamn,
        etternavn, efternavn, nazwisko, příjmení, фамилия, 姓""",
    "email": """email, email address, student email, student email address, school email,
        university email, work email, your email, emails, mail, email id, e-mail-adresse,
        mailadresse, adresse e-mail, adresse de courriel, adresse mail, courriel, correo,
        correo electrónico, dirección de correo, endereço de email, indirizzo email, e-mailadres,
        e-post, adres e-mail, почта, электронная почта, 邮箱, 电子邮件, メール, メールアドレス,
        이메일""",
    "student_id": """student id, student number, student no, student id number, sis user id, sis id,
        id number, org defined id, learner id, matriculation number, roll number, roll no,
        matrikelnummer, matrikelnr, id-nummer, numéro étudiant, numéro d'étudiant, n° étudiant,
        numéro d'identification, matricule, matrícula, número de id, studentnummer, nr albumu,
        学号, 学籍番号, 학번, id, user id, username, sis login id, login id, login, netid""",
}
_MAX_HEADER_ROW = 50
_PLAIN_NAME = re.compile(r"[^\d@:=_<>]+")


def folded(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


_FIELDS = {
    folded(spelling): (field, rank)
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split(","))
}


@dataclass(frozen=True)
class Layout:
    """Where each field is. A name may take several columns."""

    name: tuple[int, ...] = ()
    email: tuple[int, ...] = ()
    student_id: tuple[int, ...] = ()
    header: Row | None = None

    def titles(self) -> dict[str, str]:
        fields = {"name": self.name, "email": self.email, "student_id": self.student_id}
        return {
            field: " + ".join(self._title(column) for column in columns)
            for field, columns in fields.items()
            if columns
        }

    def _title(self, column: int) -> str:
        title = " ".join(self.header.at(column).split()) if self.header else ""
        return title or f"Column {column + 1}"


def headed_layout(sheet: Sheet) -> Layout | None:
    """The layout of the row near the top that names most fields; a title may name one too."""
    best: Layout | None = None
    for index, row in enumerate(sheet.rows[:_MAX_HEADER_ROW]):
        layout = layout_under(row, sheet.rows[index + 1 : index + _MAX_HEADER_ROW])
        # "Students" right above "Name" is a title.
        under_title = best and best.header == sheet.rows[index - 1] and _named(best) == 1
        if layout and (not best or under_title or _named(layout) > _named(best)):
            best = layout
        if best and any("@" in cell for cell in row.cells) and _named(best) > 1:
            break
    return best


def layout_under(header: Row, below: list[Row]) -> Layout | None:
    """The layout that this row gives, if it is a header."""
    if any("@" in cell and "(" not in cell for cell in header.cells):
        return None
    found: dict[str, tuple[int, ...]] = {}
    candidates = [
        (not any(row.at(column) for row in below), known[1], column, known[0])
        for column, cell in enumerate(header.cells)
        if (known := _FIELDS.get(folded(cell)) or _FIELDS.get(folded(re.split(r"[(\[]", cell)[0])))
    ]
    for *_, column, field in sorted(candidates):
        found.setdefault(field, (column,))
    name, first, last = (found.get(field, ()) for field in ("name", "first", "last"))
    if first and last:
        name = first + last
    elif name and folded(header.at(name[0])) in ("name", "naam"):
        # Beside "Vorname", "Name" is the family name, unless it holds the whole name already.
        whole = all(row.at(part) in row.at(name[0]) for part in first + last for row in below)
        name = name if whole and below else first + name + last
    name = name or first or last
    if not name and "email" not in found:
        return None
    email = found.get("email") or _address_column(below, header)
    ids = tuple(column for column in found.get("student_id", ()) if column not in email)
    return Layout(name, email, ids, header)


def bare_layout(sheet: Sheet) -> Layout | None:
    """The layout of a list without a header, where its cells leave no doubt."""
    rows = sheet.rows[:_MAX_HEADER_ROW]
    if all("@" in cell for row in rows for cell in row.cells):
        return Layout(email=(0,))
    width = max(len(row.cells) for row in rows)
    if width == 1 and any("@" in row.at(0) for row in rows):
        return Layout(name=(0,), email=(0,))
    email = _address_column(rows, None)
    others = [c for c in range(width) if c not in email and any(row.at(c) for row in rows)]
    names = tuple(c for c in others if _mostly([_PLAIN_NAME.fullmatch(t) for t in _texts(rows, c)]))
    rest = tuple(c for c in others if c not in names)
    if not names + email or len(names) > 2 or len(rest) > (1 if email else 0):
        return None
    # Short numbers count the rows, or are marks.
    ids = tuple(c for c in rest if _mostly([len(text) > 3 for text in _texts(rows, c)]))
    return Layout(names, email, ids)


def _named(layout: Layout) -> int:
    columns = layout.name + layout.email + layout.student_id
    return sum(folded(layout.header.at(c)) in _FIELDS for c in columns) if layout.header else 0


def _address_column(rows: list[Row], header: Row | None) -> tuple[int, ...]:
    """The first column of addresses, unless its title says that they are someone else's."""
    for column in range(max((len(row.cells) for row in rows), default=0)):
        title = folded(header.at(column)) if header else ""
        if re.search("parent|guardian|teacher|tutor|advis|instructor|manager", title):
            continue
        if _mostly(["@" in text for text in _texts(rows, column)]):
            return (column,)
    return ()


def _texts(rows: list[Row], column: int) -> list[str]:
    return [row.at(column) for row in rows if row.at(column)]


def _mostly(findings: Sequence[object]) -> bool:
    return any(findings) and 2 * sum(map(bool, findings)) >= len(findings)
