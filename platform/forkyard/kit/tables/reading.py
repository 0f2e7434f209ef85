"""Tells what a file is from its bytes, since its name may say otherwise."""

from forkyard.kit.tables.delimited import read_delimited
from forkyard.kit.tables.sheet import MAX_BYTES, SAVE_AGAIN, Sheet, unreadable
from forkyard.kit.tables.workbook import read_workbook

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    _OLD_OFFICE: f"This is an old Excel file (.xls). {SAVE_AGAIN}",
    b"%PDF": "This is a PDF. Export the table from its source as .xlsx or CSV.",
    b"{\\rtf": "This is a rich text document. Save it as plain text or CSV.",
    b"\x89PNG": "This is a picture. Export the table from its source as .xlsx or CSV.",
    b"\xff\xd8\xff": "This is a picture. Export the table from its source as .xlsx or CSV.",
    b"\x1f\x8b": "This is a compressed file. Unpack it, and choose the .xlsx or CSV file inside.",
}


def read_table(content: bytes) -> list[Sheet]:
    """The visible sheets that hold anything, at least one; or BadInput, with the code bad_table."""
    if len(content) > MAX_BYTES:
        raise unreadable(
            f"The file is over {MAX_BYTES // 10**6} MB. "
            "Copy the columns that you need into a new file."
        )
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise unreadable("The workbook is password-protected. Save a copy without the password.")
    for signature, advice in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise unreadable(advice)
    zipped = content.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    sheets = read_workbook(content) if zipped else [read_delimited(content)]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise unreadable("The file is empty. Check that you saved it, and chose the right one.")
