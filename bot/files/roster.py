"""From a spreadsheet's rows to foes and characters. What is not read is refused or reported."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bot.files.columns import COLUMNS, column_of, is_blank, with_cell
from bot.files.grid import HEADINGS_WITHIN, Grid, Row
from rules.actions.roster import Enrol, Recruit
from rules.actions.sheets import SheetEdit
from rules.core import names
from rules.core.limits import MAX_COMBATANTS, MAX_REMEMBERED
from rules.core.sheet import Sheet
from rules.errors import RuleError, located
from rules.systems import ANY_SYSTEM

MAX_COLUMNS = 500
_TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "average")


def count_headings(row: Row) -> int:
    """How many known columns the row names; 0 if Name is not among them."""
    columns = set(map(column_of, row.cells[:MAX_COLUMNS])) - {None}
    return len(columns) if "name" in columns else 0


def read_roster(grids: Sequence[Grid]) -> Enrol:
    tables = [(grid, _headings(grid)) for grid in grids]
    if not any(headings for _, headings in tables):
        raise RuleError(
            "It is no export, and has no column headed Name. "
            "A roster starts with a row of headings, such as Name, HP, Damage. /help data lists them."
        )
    recruits: dict[tuple[str, str], Recruit] = {}
    warnings = []
    for grid, headings in tables:
        if headings is None:
            if grid.rows:
                warnings.append(f"The sheet {names.quoted(grid.sheet)} was not read: it has no Name column.")
            continue
        table = _Table(grid, headings)
        for recruit in table.recruits():
            first = recruits.setdefault((recruit.side, names.fold(recruit.name)), recruit)
            if first is not recruit:
                raise RuleError(
                    f"{recruit.place}: {recruit.name} is there twice ({first.place} too). Keep one row, or rename one. "
                    "/foe add takes a count."
                )
            if len(recruits) > MAX_REMEMBERED + MAX_COMBATANTS:
                raise RuleError(f"A game takes at most {MAX_REMEMBERED:,} foes and {MAX_COMBATANTS} characters.")
        warnings += table.warnings()
    if not recruits:
        raise RuleError("It has headings, but no rows under them.")
    return Enrol(recruits=tuple(recruits.values()), warnings=tuple(warnings))


def _headings(grid: Grid) -> Row | None:
    """Find the heading row. One with several headings wins, since a title such as `Monster` looks like one."""
    found = max(grid.rows[:HEADINGS_WITHIN], key=lambda row: min(count_headings(row), 2), default=None)
    return found if found and count_headings(found) else None


def _letter(place: int) -> str:
    return (_letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


class _Table:
    def __init__(self, grid: Grid, headings: Row) -> None:
        self._sheet, self._headings = grid.sheet, headings
        self._rows = [row for row in grid.rows if row.number > headings.number]
        self._unread: set[int] = set()
        self._bare: list[str] = []
        if len(headings.cells) > MAX_COLUMNS and any(headings.cells[MAX_COLUMNS:]):
            raise RuleError(f"{self._place(headings)}: A roster has at most {MAX_COLUMNS} columns.")
        self._columns = [column_of(cell) for cell in headings.cells[:MAX_COLUMNS]]
        for place, column in enumerate(self._columns):
            if column and (first := self._columns.index(column)) != place:
                raise RuleError(
                    f"{self._place(headings)}: The columns {self._title(first)} and {self._title(place)} "
                    f"both give {column}. Remove or rename one."
                )

    def _place(self, row: Row) -> str:
        return f"Sheet {names.quoted(self._sheet)}, row {row.number}" if self._sheet else f"Row {row.number}"

    def _title(self, place: int) -> str:
        heading = names.tidy("".join(self._headings.cells[place : place + 1]))[: names.MAX_NAME]
        return f"{_letter(place)} ({heading})" if heading else _letter(place)

    def recruits(self) -> Iterator[Recruit]:
        for row in self._rows:
            repeats_headings = all(
                column is None or column_of(cell) == column
                for column, cell in zip_longest(self._columns, row.cells[: len(self._columns)], fillvalue="")
            )
            if not (repeats_headings and count_headings(row) > 1) and (recruit := self._recruit(row)):
                yield recruit

    def _recruit(self, row: Row) -> Recruit | None:
        blank = recruit = Recruit(self._place(row), "", "foes", SheetEdit())
        for place, cell in enumerate(row.cells):
            column = self._columns[place] if place < len(self._columns) else None
            if not cell or is_blank(cell, column):
                continue
            with located(f"{blank.place}, column {self._title(place)}"):
                if place >= len(self._columns):
                    raise RuleError(
                        f"{names.quoted(cell)} is under no heading. In a CSV, a cell with commas goes in quotes."
                    )
                if column:
                    recruit = with_cell(recruit, column, cell)
                else:
                    self._unread.add(place)
        if recruit == blank:
            return None
        with located(f"{blank.place}, column {self._title(self._columns.index('name'))}"):
            if not recruit.name:
                raise RuleError("The name is missing. Give one, or remove the row.")
            if names.fold(recruit.name).rstrip(":") in _TOTALS:
                raise RuleError(f"{names.quoted(recruit.name)} looks like a row of sums. Remove it, or rename it.")
        if "stats" in self._columns:  # which may contradict a stat's own column
            with located(f"{blank.place}, column {self._title(self._columns.index('stats'))}"):
                recruit.edit.applied(Sheet(), ANY_SYSTEM)
        if recruit.edit == blank.edit and set(self._columns) - {"name", "side", None}:
            self._bare.append(recruit.name)
        return recruit

    def warnings(self) -> Iterator[str]:
        where = f" of {names.quoted(self._sheet)}" if self._sheet else ""
        if unread := sorted(self._unread):
            hints = (names.did_you_mean(self._headings.cells[place], COLUMNS, cutoff=0.8) for place in unread)
            hint = next(filter(None, hints), "/help data lists the columns.")
            noun = "columns" if len(unread) > 1 else "column"
            yield f"Not read: {noun} {names.listed(map(self._title, unread))}{where}. {hint}"
        if self._bare:
            yield f"Only a name was given for {names.listed(self._bare)}. If that is a note, /undo and remove its row."
