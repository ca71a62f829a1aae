"""Recognising an uploaded file by its contents, since its name may have been changed."""

import re
from pathlib import PurePath

from bot.files import character
from bot.files.export import GZIP, Contents, read_export, unpacked
from bot.files.grid import Grid, csv_grid
from bot.files.text import text_of
from rules.actions.roster import Enrol
from rules.core.names import MAX_NAME, tidy
from rules.errors import RuleError

_JSON = re.compile(r'^(?:\[\s*)?\{|"format"\s*:')
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def workbook_in(data: bytes) -> list[Grid] | None:
    """The sheets of a file, or None if it is no workbook."""
    if data.startswith(_OLD_OFFICE):
        raise RuleError("It is an old .xls file, or has a password. Save it as .xlsx or CSV, with no password.")
    if not data.startswith(_ZIP):
        return None
    from bot.files.workbook import workbook_grids  # openpyxl loads on first use

    return workbook_grids(data)


def read_file(data: bytes, name: str = "", name_column: int | None = None, gm: str = "") -> Contents | Enrol:
    """An export or a roster. `name` is the file's, and `gm` the importer's. `name_column` answers `WhichColumn`."""
    from bot.files.builder.reading import is_builder_file  # the readers load on first use
    from bot.files.roster import heading_rank, read_roster

    title = tidy(PurePath(name).stem.replace("_", " "))[:MAX_NAME] or "Roster"
    if (sheets := workbook_in(data)) is not None:
        return read_roster(sheets, title, name_column, gm)
    text = text_of(unpacked(data) if data.startswith(GZIP) else data)
    if text is None:
        raise RuleError("It is not an export, a CSV file or an .xlsx workbook. Save a roster as CSV UTF-8.")
    if not text or text.isspace():
        raise RuleError("It is empty.")
    if is_builder_file(text):
        raise RuleError("It is a character from the 4e Character Builder. /char import reads it.")
    if character.document_key(text) == character.KEY:
        raise RuleError("It is one character, and not a whole game. /char import takes it.")
    if data.startswith(GZIP) or _JSON.search(text.lstrip()[:500]):
        return read_export(text)
    return read_roster([csv_grid(text, heading_rank)], title, name_column, gm)
