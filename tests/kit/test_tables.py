"""Tables in and out. All names are example data."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from forkyard.errors import BadInput
from forkyard.kit.tables import open_sheets, read_table, write_csv, write_xlsx
from forkyard.kit.tables.cells import is_error

FORMULAS = ["=1+1", "+1", "-1", "@A1", "\tx", "\rx", "  =1", "\uff1d1", "\u3000\uff20x", "'=1"]
SHEET = "xl/worksheets/sheet1.xml"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def rows_of(content):
    (sheet,) = read_table(content)
    return [(row.number, *row.cells) for row in sheet.rows]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook_with(rows_xml, prologue=""):
    archive = zipfile.ZipFile(io.BytesIO(write_xlsx([["x"]], "x")))
    sheet = (
        f'{prologue}<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<dimension ref="A1"/><sheetData>{rows_xml}</sheetData></worksheet>'
    )
    return zipped({name: archive.read(name) for name in archive.namelist()} | {SHEET: sheet})


def test_csv_has_a_mark_and_crlf_and_keeps_negative_numbers():
    content = write_csv([["Name", "Score"], ["Zoë, Z", -1.5], [None, 2], ["a-b", float("nan")]])
    assert content.decode() == '\ufeffName,Score\r\n"Zoë, Z",-1.5\r\n,2\r\na-b,\r\n'


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_stays_text_in_both_formats(text):
    rows = [["Name", "Score"], [text, 1]]
    assert f"'{text}" in write_csv(rows).decode()
    assert rows_of(write_csv(rows))[1] == (2, text.strip(), "1")
    cell = load_workbook(io.BytesIO(write_xlsx(rows, "Grades"))).active["A2"]
    assert (cell.data_type, cell.value.strip()) == ("s", text.strip())


def test_xlsx_has_numbers_a_frozen_bold_header_and_survives_any_text():
    rows = [["Name", "Score"], ["a\x00\ud800\uffff" + "b" * 20, 0.5], ["#N/A", None]]
    sheet = load_workbook(io.BytesIO(write_xlsx(rows, "'A/B: [c]?\x00" + "d" * 40))).active
    assert sheet.title == "A B c " + "d" * 25
    assert (sheet.freeze_panes, sheet["A1"].font.b, sheet["A2"].font.b) == ("A2", True, False)
    assert (sheet["A2"].value[:5], sheet["B2"].value) == ("a\ufffd\ufffd\ufffdb", 0.5)
    assert sheet["A3"].data_type == "s"
    assert sheet.column_dimensions["A"].width > 24 > sheet.column_dimensions["B"].width


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("aé名 ,;|\t\n\"'=-"), min_size=1, max_size=5))
def test_what_is_written_reads_back(texts):
    content = write_csv([["Name", "Score"], *([text, 1] for text in texts)])
    assert [row[1] for row in rows_of(content)[1:]] == [text.strip() for text in texts]


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize("separator", ",;\t|")
def test_rows_are_numbered_as_a_spreadsheet_shows_them(separator, declared):
    text = "sep=~\n" * declared + 'Title\n\na~b\n"x,\ny"~ ="007"\r~\r\nz~2~~'
    assert rows_of(text.replace("~", separator).encode()) == [
        (1, "Title"),
        (3, "a", "b"),
        (4, "x,\ny", "007"),
        (6, "z", "2"),
    ]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((f"utf-{kind}", "Zoë 李") for kind in ("8", "8-sig", "16", "16-le", "16-be", "32")),
        ("cp1252", "José Müller,Søren O\u2019Neil,François Núñez"),
        ("cp1250", "Łukasz Wałęsa,Jiří Dvořák"),
        ("mac_roman", "José Müller,François Núñez"),
        ("cp850", "José Müller,Jörg Weiß"),
        ("cp1251", "Иван Петров,Мария Смирнова"),
        ("cp932", "山田 太郎,さとう はなこ,鈴木 一郎"),
    ],
)
def test_encodings_are_read_and_a_guess_is_owned_up_to(encoding, names):
    lines = ["Name", *names.split(",")]
    (sheet,) = read_table("\r\n".join(lines).encode(encoding))
    assert [row.at(0) for row in sheet.rows] == lines
    assert bool(sheet.guessed_encoding) != encoding.startswith("utf")


def test_a_workbook_gives_what_its_visible_cells_show():
    book = Workbook()
    book.active["B3"], book.active["C3"], book.active["D3"] = 12345678901.0, 42, 0.5
    book.active["C3"].number_format = "00000"
    book.create_sheet("Hidden").append(["x"])
    book["Hidden"].sheet_state = "hidden"
    book.save(content := io.BytesIO())
    assert rows_of(content.getvalue()) == [(3, "", "12345678901", "00042", "0.5")]


def test_a_formula_gives_its_saved_value_or_an_error():
    cells = '<c t="str"><f>A9</f><v>Ada</v></c><c t="str"><f>A9</f><v/></c><c><f>A9</f></c>'
    ((_, saved, blank, never_calculated),) = rows_of(workbook_with(f'<row r="2">{cells}</row>'))
    assert (saved, blank) == ("Ada", "")
    assert is_error(never_calculated)


UNREADABLE = {
    "empty": b"\xef\xbb\xbf \r\n,,\r\n",
    "old Excel": OLD_OFFICE,
    "password": OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"),
    "PDF": b"%PDF-1.7",
    "OpenDocument": zipped({"content.xml": ""}),
    "Numbers": zipped({"Index/Document.iwa": ""}),
    "zip file": zipped({"class.csv": "Name"}),
    "web page": b"<html><table>",
    "neither text": bytes(range(9)) * 20,
    "over 10 MB": b"a" * 10_000_001,
    "unpacks to over 40 MB": zipped({SHEET: bytes(40 * 2**20 + 1)}),
    "can't be unpacked": write_xlsx([["x"]], "x")[:-50],
    "workbook is damaged": workbook_with("", '<!DOCTYPE x [<!ENTITY a "b">]>'),
    "column 16,384": workbook_with('<row r="1"><c r="XFD1"><v>1</v></c></row>'),
    "spans more than": workbook_with('<row r="99999999999"><c><v>1</v></c></row>'),
    "Row 2 has a quotation mark": b'Name\n"Ada\nBo\nCy',
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        read_table(UNREADABLE[cause])


@pytest.fixture
def opened(tmp_path):
    def rows(content, most=2**25):
        (path := tmp_path / "upload").write_bytes(content)
        with open_sheets(path, "The file", most) as (sheet,):
            return [(row.number, *row.cells) for row in sheet.rows]

    return rows


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_line_may_be_just_as_long_as_the_limit(opened, ending):
    line = ",".join(["a" * 99_999] * 10) + "a"
    assert [len(row) for row in opened(f"{line}{ending}b,c".encode())] == [11, 3]
    with pytest.raises(BadInput, match="The file: Line 1 is over 1,000,000 characters"):
        opened(f"{line}a{ending}b".encode())


@pytest.mark.parametrize("start", ["a|b\n", "sep=;\na;b\n", "A title\na\tb\n"])
def test_a_long_file_is_split_as_a_short_one_is(opened, start):
    line = f"'=x, y{start[-3]}{'z' * 200}\n"
    short, long = (opened((start + line * count).encode("utf-16")) for count in (3, 30_000))
    assert short == long[: len(short)] == rows_of((start + line * 3).encode())
    assert long[-1][1:] == ("=x, y", "z" * 200)


def packed_with_extras(content):
    return zipped({"README.txt": "x" * 99, "__MACOSX/._a.csv": "x" * 99, "data/a.csv": content})


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, packed_with_extras])
def test_a_packed_table_is_read_within_limits(opened, pack):
    assert opened(pack(b"a,b\n1,2")) == [(1, "a", "b"), (2, "1", "2")]
    with pytest.raises(BadInput, match="can't be unpacked"):
        opened(pack(b"a,b\n1,2")[:-9])
    with pytest.raises(BadInput, match="unpacks to over 1 MB"):
        opened(pack(b"a,b\n" * 2**19), most=2**20)


def test_a_file_that_packs_too_well_is_refused(opened):
    with pytest.raises(BadInput, match="over 200 times its size"):
        opened(gzip.compress(b"," * 2**24))
