"""Rosters as people save them. All names are example data."""

import io

import pytest
from openpyxl import Workbook

from forkyard.errors import BadInput
from forkyard.kit.tables import write_csv, write_xlsx
from tenants.classes.roster_file import Person, read_roster

ADA = ("Ada Müller", "ada@example.org", "1001")


def read(text, encoding="utf-8"):
    return read_roster(text.encode(encoding), 20)


def people(roster):
    return [(each.name, each.email, each.student_id) for each in roster.people]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email,Student ID\n Ada \u200b Mu\u0308l\x07ler ,ADA@Example.org,1001.0",
        "Students\nTerm 1\n\n,STUDENT_ID,,E-Mail *,Full name (required)\n,1001,,{email},{name}",
        "First name,Last name,ID number,Institution,Email address\nAda,Müller,1001,X,{email}",
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\nMüller\tAda\t{email}\t1001',
        "id,first_name,last_name,email,lms_user_id\n1001,Ada,Müller,{email},",
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        '{name},7,1001,{email},A\n"Student, Test",8,,0a1b,A',
        "Student,ID,SIS User ID,SIS Login ID\n{name},1001,,{email}",
        "Name;Vorname;Matrikelnummer;E-Mail-Adresse\nMüller;Ada;1001;{email}\nGesamt: 1;;;",
        "Nom;Prénom;N° étudiant;Courriel\nMüller;Ada;1001;{email}",
        "Apellidos|Nombre|Matrícula|Correo electrónico\nMüller|Ada|1001|{email}",
        "姓名,学号,邮箱\n{name},1001,mailto:{email}",
        "Name,ID\n{name} <{email}>,1001\nName,ID\nTotal,1",
        "Email,ID\n{name} <{email}>,1001",
        "Ada,Müller,{email},1001",
        "OrgDefinedId,Username,Last Name,First Name,Email\n#1001,#ada,Müller,Ada,{email}",
        "Name,First name,Email,ID\n\x1b[32m{name}\x1b[0m,Ada,{email},1001" + "\n,,," * 50,
        "First,Last,Email,Student\nname,name,address,number\nAda,Müller,{email},1001",
        "Etunimi;Sukunimi;Sähköposti;Opiskelijanumero\nAda;Müller;{email};1001",
        "Last Name,First Name,Email,ID\nMüller,Ada,{email},1001\n"
        "Li_PreviewUser,Bo,bo@example.org,\nZZStudent,ZZDemo,,#7",
        "Last Name,First Name,Email Address,ID,Quiz\nDate,,,,1 May\nPoints,,,,10\n"
        "Class average,,,,8\nMüller,Ada,{email},1001,8",
    ],
)
def test_each_layout_gives_the_same_person(text):
    roster = read(text.format(name=ADA[0], email=ADA[1]))
    assert people(roster) == [ADA]
    assert roster.people[0].note == ""


def test_the_preview_names_the_columns_and_the_rows():
    roster = read("Class\n\nSurname,Given name,E-mail,Parent email\nLi,Bo,,p@example.org")
    assert roster.columns == {"name": "Given name + Surname", "email": "E-mail"}
    assert roster.people == [Person(4, "Bo Li", "", "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Müller\n\nBo Li\n", [("Ada Müller", ""), ("Bo Li", "")]),
        ("Students\nName\nO'Neil\nO\u2019Neil", [("O'Neil", "")]),
        ("Surname,First name\nSum,Bo\nSum,1", [("Bo Sum", "")]),
        ("Name\nLi, Bo\nCy", [("Li, Bo", ""), ("Cy", "")]),
        ("Name,Email\nLi, Bo,bo@example.org", [("Li, Bo", "bo@example.org")]),
        ("Bo <b@example.org>; c@example.org", [("Bo", "b@example.org"), ("c", "c@example.org")]),
        ("Bo <b@example.org>\nCy\nDi", [("Bo", "b@example.org"), ("Cy", ""), ("Di", "")]),
    ],
)
def test_a_list_typed_by_hand(text, expected):
    assert [person[:2] for person in people(read(text))] == expected


def test_every_row_is_kept_or_explained():
    rows = [
        ("Ada,ada@example.org,1", True, ""),
        ("Ada,other@example.org,2", True, ""),
        ("ADA,Ada@example.org,", False, "duplicate of row 2"),
        ("Bo,ada@example.org,", False, "row 2, which has the same email address but another name"),
        ("Ada,third@example.org,2", False, "row 3, which has the same id but another email"),
        ("Ada,,", False, "duplicate of row 2"),
        (",nobody@,", False, "not an email address"),
        ("Cy,cy at example.org,", True, "not an email address"),
        (",di@example.org,", True, "email address stands in"),
        ("#N/A,,77", True, "formula gives #N/A"),
        ("Ed,,1.23457E+11", True, "rounded the id"),
        ("Wa??sa,,", True, "damaged"),
        ("Zoë,,", True, "encoding was taken to be Windows"),
        ("x" * 80 + ",,", True, ""),
        ("x" * 81 + ",,", False, "too long"),
        ("Total: 15 students,,", False, "not a person"),
    ]
    roster = read("\n".join(["Name,Email,ID", *(row[0] for row in rows)]), "cp1252")
    said = {each.row: (True, each.note) for each in roster.people}
    said |= {each.row: (False, each.message) for each in roster.problems}
    for number, (text, kept, words) in enumerate(rows, 2):
        assert said[number][0] == kept, text
        assert words in said[number][1] if words else not said[number][1], text


def test_people_sorted_above_the_header_are_not_dropped_in_silence():
    roster = read("Class list\nAda,ada@example.org\nName,Email\nZoë,zoe@example.org")
    assert [(each.row, each.message) for each in roster.problems] == [
        (2, "This is above the header in row 3.")
    ]


def test_our_own_exports_read_back():
    rows = [["Name", "Email", "Student ID"], ["=Ada", ADA[1], 1001], ["'t Hart", None, "007"]]
    for content in (write_csv(rows), write_xlsx(rows, "Class")):
        assert people(read_roster(content, 2)) == [("=Ada", *ADA[1:]), ("'t Hart", "", "007")]


def test_the_roster_is_found_among_sheets_and_a_second_one_is_mentioned():
    book = Workbook()
    book.active.append(["Read me first"])
    for title in ("Monday", "Friday"):
        sheet = book.create_sheet(title)
        sheet.append(["Name", "Email", "ID"])
        sheet.append([*ADA[:2], 1001])
    book.save(content := io.BytesIO())
    roster = read_roster(content.getvalue(), 5)
    assert people(roster) == [ADA]
    assert [problem.text for problem in roster.problems] == ["Sheet “Friday”"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("%PDF-1.7", "PDF"),
        ("Name,Email\n", "no people"),
        ("Week,Score\n1,20\n2,30", "No column of names or email"),
        ("Name\n" + "\n".join(f"Learner {n}" for n in range(21)), "more than 20 people"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        read(text)
    assert refusal.value.code == "bad_roster"


def test_a_header_that_is_not_recognised_gets_a_note():
    first, second = read("Eesnimi,Perekonnanimi\nMari,Tamm").people
    assert (first.row, second.note) == (1, "")
    assert "No header was recognised" in first.note


@pytest.mark.parametrize(
    "text",
    [
        "Username,End-of-Line Indicator\n#ada,#\n#bo,#",
        "Student ID\nada\nbo",
        "Term 1\nUsername,Section,Quiz\nada,Lab A,7\nbo,Lab B,",
    ],
)
def test_a_list_of_ids_alone_is_a_roster(text):
    assert people(read(text)) == [("ada", "", "ada"), ("bo", "", "bo")]


def test_a_title_that_reads_as_an_id_is_not_the_header():
    assert people(read("ID,4711\nTerm 1\nName\nAda Example")) == [("Ada Example", "", "")]
