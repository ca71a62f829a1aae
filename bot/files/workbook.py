"""The cells of an .xlsx workbook, within limits that a small, very compressed file cannot get round."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from bot.files.grid import Grid, Row, Unusable, filled
from rules.errors import RuleError

MAX_UNPACKED = 25 * 2**20
MAX_TAGS = 1_500_000  # of XML: enough for 10,000 foes of 35 cells
MAX_SHEETS = 50
MAX_CELLS = 2_000_000  # blank ones too: a stray format can stretch a sheet to its last row

_SMALLER = "Copy what is needed into a workbook of its own, or save it as CSV."
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")

# It warns of every feature that it would drop if it saved the workbook.
warnings.filterwarnings("ignore", module="openpyxl")


class _CellBudget:
    """Counts the cells read, and refuses the workbook once there are too many."""

    cells = MAX_CELLS

    def spend(self, cells: int) -> None:
        self.cells -= cells
        if self.cells < 0:
            raise RuleError(f"The workbook spans over {MAX_CELLS:,} cells. {_SMALLER}")


def workbook_grids(data: bytes) -> list[Grid]:
    """Read each sheet that is not hidden into a grid of text."""
    try:
        unpacked, budget = _unpacked(data), _CellBudget()
        values, formulas = (
            load_workbook(unpacked, read_only=True, data_only=only, keep_links=False) for only in (True, False)
        )
        shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
        if len(shown) > MAX_SHEETS:
            raise RuleError(f"The workbook has over {MAX_SHEETS} sheets. {_SMALLER}")
        return [
            Grid(
                _fill_merged(filled(_rows(sheet, formulas[sheet.title], budget)), sheet, budget),
                sheet.title if len(shown) > 1 else "",
            )
            for sheet in shown
        ]
    except RuleError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise RuleError("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV.") from None


def _unpacked(data: bytes) -> BytesIO:
    """Check the archive's size and return an uncompressed copy, so that nothing can inflate later."""
    copy, tags = BytesIO(), 0
    with ZipFile(BytesIO(data)) as packed, ZipFile(copy, "w") as plain:
        if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED:
            raise RuleError(f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MB. {_SMALLER}")
        for part in {part.filename: part for part in packed.infolist()}.values():
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError("no spreadsheet compresses like this")
            with packed.open(part) as source:
                content = source.read(part.file_size)
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise ValueError("entities are another way to inflate")
            if (tags := tags + content.count(b"<")) > MAX_TAGS:
                raise RuleError(f"The workbook holds far more than a game can take. {_SMALLER}")
            plain.writestr(part.filename, content)
    return copy


def _rows(values: Any, formulas: Any, budget: _CellBudget) -> Iterator[Row]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs state them wrongly
    for number, (cells, written) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        budget.spend(len(cells) + 1)
        if cells:
            yield Row(
                number, [_text(cell, source.data_type == "f") for cell, source in zip(cells, written, strict=True)]
            )


def _text(cell: Any, formula: bool) -> str:
    """A cell's value as text, or `Unusable` with the reason."""
    value = cell.value
    if value is None:
        unsaved = formula and cell.data_type == "n"
        return Unusable("Its formula has no saved result. Open the workbook and save it again.") if unsaved else ""
    if cell.data_type == "d":
        return Unusable("The spreadsheet has made it a date or a time. Format the cell as text, and type it again.")
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it
    return str(value)


def sheet_xml(sheet: Any) -> bytes:
    """The XML of a read-only sheet.

    This calls openpyxl's private `_get_source`, so pyproject.toml caps its version. The public way to find merged
    cells builds every cell of each merge, which a tiny file can make billions.
    """
    with sheet._get_source() as source:
        return bytes(source.read())


def _fill_merged(rows: list[Row], sheet: Any, budget: _CellBudget) -> list[Row]:
    """Copy the value of a cell that is merged downwards into each row that it covers."""
    merges = [range_boundaries(found.decode()) for found in _MERGED.findall(sheet_xml(sheet))]
    cells = {row.number: list(row.cells) for row in rows}
    for column, top, _, bottom in merges:
        assert column and top and bottom
        if len(cells.get(top, ())) >= column:
            budget.spend(abs(bottom - top))
            for below in filter(None, map(cells.get, range(top + 1, bottom + 1))):
                budget.spend(column)
                below += [""] * (column - len(below))
                below[column - 1] = cells[top][column - 1]
    return [Row(number, row) for number, row in cells.items()]
