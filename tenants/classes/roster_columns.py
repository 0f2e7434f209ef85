"""Finds which columns of a roster hold names, email addresses and ids."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from forkyard.kit.tables import Columns, Row, Sheet, folded
from forkyard.kit.tables.headers import MAX_TITLE_ROWS

# Within a field, the earlier spelling wins: Canvas has both "SIS User ID" and its own "ID".
_COLUMNS = Columns(
    {
        "name": """full_name student_name student_full_name learner_name participant_name
            display_name name names your_name student students learner participant
            pupil attendee sortable_name last_name_first_name first_name_last_name
            first_name_surname first_and_last_name vollständiger_name name_vorname
            nom_complet nom_prénom nom_et_prénom étudiant élève nombre_completo
            nombre_y_apellidos apellidos_y_nombre alumno estudiante nome_completo
            aluno nome_e_cognome studente naam namn navn imię_i_nazwisko ad_soyad фио
            ονοματεπώνυμο 姓名 氏名 名前 이름 성명 nimi név""",
        "first": """first_name given_name given_names forename first student_first_name
            vorname prénom nombre nombres nome voornaam förnamn fornavn imię jméno имя
            名 etunimi keresztnév prenume""",
        "last": """last_name surname family_name last student_last_name nachname familienname
            nom_de_famille nom apellidos apellido sobrenome cognome achternaam
            efternamn etternavn efternavn nazwisko příjmení фамилия 姓 sukunimi
            vezetéknév soyad""",
        "email": """email email_address student_email student_email_address school_email
            university_email work_email your_email emails mail email_id e-mail-adresse
            mailadresse adresse_e-mail adresse_de_courriel adresse_mail courriel
            correo correo_electrónico dirección_de_correo endereço_de_email
            indirizzo_email e-mailadres e-post adres_e-mail почта электронная_почта 邮箱
            电子邮件 メール メールアドレス 이메일 sähköposti sähköpostiosoite""",
        "student_id": """student_id student_number student_no student_id_number sis_user_id sis_id
            id_number org_defined_id learner_id matriculation_number roll_number
            roll_no matrikelnummer matrikelnr id-nummer numéro_étudiant
            numéro_d'étudiant n°_étudiant numéro_d'identification matricule matrícula
            número_de_id studentnummer nr_albumu opiskelijanumero 学号 学籍番号 학번 id
            user_id username sis_login_id login_id login netid""",
    }
)
_LMS_IDS = "id", "sis_user_id", "sis_login_id", "org_defined_id", "id_number", "username"
_FOR_AN_LMS = {folded(name): name for name in ("student", "section", *_LMS_IDS)}
_PLAIN_NAME = re.compile(r"[^\d@:=_<>]+")


@dataclass(frozen=True)
class Layout:
    """Where each field is. A name may take several columns."""

    name: tuple[int, ...] = ()
    email: tuple[int, ...] = ()
    student_id: tuple[int, ...] = ()
    header: Row | None = None
    body: int = 0
    """The index of the first row below the header."""

    @property
    def names_people(self) -> bool:
        return bool(self.name or self.email)

    def titles(self) -> dict[str, str]:
        fields = {"name": self.name, "email": self.email, "student_id": self.student_id}
        return {
            field: " + ".join(self._title(column) for column in columns)
            for field, columns in fields.items()
            if columns
        }

    def kept_columns(self) -> dict[str, int]:
        """Where the cells are that an LMS wants back with the grades."""
        titles = map(folded, self.header.cells if self.header else ())
        return {_FOR_AN_LMS[title]: at for at, title in enumerate(titles) if title in _FOR_AN_LMS}

    def _title(self, column: int) -> str:
        title = " ".join(self.header.at(column).split()) if self.header else ""
        return title or f"Column {column + 1}"


def headed_layout(sheet: Sheet[list[Row]]) -> Layout | None:
    """The layout of the row near the top that names most fields; a title may name one too."""
    best: Layout | None = None
    for below, row in _COLUMNS.headers_in(sheet.rows[:MAX_TITLE_ROWS]):
        layout = layout_under(row, sheet.rows[below : below + MAX_TITLE_ROWS])
        # "Students" right above "Name" is a title.
        under_title = best and best.body == below - 1 and _named(best) == 1
        if layout and (not best or under_title or _rank(layout) > _rank(best)):
            best = replace(layout, body=below)
        if best and any("@" in cell for cell in row.cells) and _named(best) > 1:
            break
    return best


def layout_under(header: Row, below: list[Row]) -> Layout | None:
    """The layout that this row gives, if it is a header."""
    if any("@" in cell and "(" not in cell for cell in header.cells):
        return None
    empty = {at for at in range(len(header.cells)) if not any(row.at(at) for row in below)}
    places = _COLUMNS.locate(header, empty=empty)
    found: dict[str, tuple[int, ...]] = {field: (at,) for field, at in places.items()}
    name, first, last = (found.get(field, ()) for field in ("name", "first", "last"))
    if first and last:
        name = first + last
    elif name and folded(header.at(name[0])) in ("name", "naam"):
        # Beside "Vorname", "Name" is the family name, unless it holds the whole name already.
        whole = all(row.at(part) in row.at(name[0]) for part in first + last for row in below)
        name = name if whole and below else first + name + last
    name = name or first or last
    if not name and "email" not in found and not _has_ids_alone(header, below, places):
        return None
    email = found.get("email") or _address_column(below, header)
    ids = tuple(column for column in found.get("student_id", ()) if column not in email)
    return Layout(name, email, ids, header)


def _has_ids_alone(header: Row, below: list[Row], places: Mapping[str, int]) -> bool:
    """An LMS may export no names. Words in another column may be names under an unknown title."""
    titles = [folded(title) for title in header.cells]
    others = [at for at, title in enumerate(titles) if title not in _FOR_AN_LMS]
    texts = (text for at in others if at != places.get("student_id") for text in _texts(below, at))
    is_brightspace = folded("End-of-Line Indicator") in titles
    return "student_id" in places and (is_brightspace or not any(map(str.isalpha, "".join(texts))))


def bare_layout(sheet: Sheet[list[Row]]) -> Layout | None:
    """The layout of a list without a header, where its cells leave no doubt."""
    rows = sheet.rows[:MAX_TITLE_ROWS]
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


def _rank(layout: Layout) -> tuple[bool, int]:
    return layout.names_people, _named(layout)


def _named(layout: Layout) -> int:
    """How many of its columns have a header that says what they are."""
    columns = layout.name + layout.email + layout.student_id
    titles = [layout.header.at(column) for column in columns] if layout.header else []
    return sum(bool(_COLUMNS.locate(Row(0, (title,)))) for title in titles)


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
