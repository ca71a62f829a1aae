"""From a spreadsheet's rows to foes, characters and encounters. What is not read is refused or reported."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.files.columns import MAX_COLUMNS, column_of
from bot.files.grid import HEADINGS_WITHIN, Grid, Row, WhichColumn
from bot.files.table import ReadRow, Table, letter
from rules.actions.roster import Enrol, Recruit
from rules.core import names
from rules.core.library import KINDS, Band, Encounter, Foe
from rules.core.limits import MAX_COMBATANTS
from rules.core.sheet import Sheet
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM

_NO_NAMES = (
    "It is no export, and has no column headed Name. "
    "A roster starts with a row of headings, such as Name, HP, Damage. /help data lists them."
)
_MOST_OFFERED = 10
MAX_LISTED_POWERS = 30_000


def _known(row: Row) -> set[str]:
    return {column.gives for column in map(column_of, row.cells[:MAX_COLUMNS]) if column}


def heading_rank(row: Row) -> tuple[bool, int, int]:
    """How much a row looks like the headings: whether it has Name, its known columns, and its filled cells."""
    known = _known(row)
    return "name" in known, len(known), sum(map(bool, row.cells[:MAX_COLUMNS]))


def _headings(grid: Grid) -> Row | None:
    """Find the heading row. One with several headings wins, since a title such as `Monster` looks like one."""
    top = grid.rows[:HEADINGS_WITHIN]
    named = [row for row in top if "name" in _known(row)]
    # A spare heading such as `Players` may be a title, or a cell, so it must also be the row that looks the part.
    sure = [row for row in named if any(c and c.gives == "name" and not c.spare for c in map(column_of, row.cells))]
    likeliest = _likely_headings(grid)
    likely = [row for row in named if row is likeliest]
    best_first = (
        *(row for row in likely if len(_known(row)) > 2),
        *(row for row in sure if len(_known(row)) > 1),
        *(row for row in sure + likely if sum(map(bool, row.cells)) > 1),
        *sure,
        *likely,
    )
    return next(iter(best_first), None)


def _likely_headings(grid: Grid) -> Row | None:
    """The first row with several known headings, or else the first that is about as wide as any."""
    top = grid.rows[:HEADINGS_WITHIN]
    widest = max((heading_rank(row)[2] for row in top), default=0)
    wide = (row for row in top if heading_rank(row)[2] * 2 > widest)
    return next((row for row in top if len(_known(row)) > 1), None) or next(wide, None)


def _with_names_in(grids: Sequence[Grid], place: int | None) -> list[Row | None]:
    """Each sheet's headings, with Name over the column that the GM chose. Asks, if they have not."""
    likely = [_likely_headings(grid) for grid in grids]
    grid, headings = max(zip(grids, likely, strict=True), key=lambda one: heading_rank(one[1] or Row(0, ())))
    if headings is None:
        raise RuleError("It is empty.")
    if place is None:
        offered = dict(list(_text_columns(grid, headings))[:_MOST_OFFERED])
        raise WhichColumn(_NO_NAMES, headings.number, offered) if offered else RuleError(_NO_NAMES)
    return [
        row._replace(cells=[*row.cells[:place], "Name", *row.cells[place + 1 :]])
        if row and row.cells[place : place + 1] == headings.cells[place : place + 1]
        else None
        for row in likely
    ]


def _text_columns(grid: Grid, headings: Row) -> Iterator[tuple[int, str]]:
    """The columns of no known meaning that have words in them, each with its heading and its first words."""
    body = [row for row in grid.rows if row.number > headings.number][:HEADINGS_WITHIN]
    for place, heading in enumerate(headings.cells[:MAX_COLUMNS]):
        column = column_of(heading)
        cells = (names.tidy(cell) for row in body for cell in row.cells[place : place + 1])
        words = next((cell for cell in cells if any(map(str.isalpha, cell))), None)
        if words and (column is None or column.spare):
            yield place, f"{names.tidy(heading)[:30] or letter(place)}: {words[:30]}"


def _stacked(grid: Grid, headings: Row) -> Iterator[tuple[Grid, Row]]:
    """Each of a sheet's tables, with its headings: the party's may stand above the monsters'."""
    rows: list[Row] = []
    for row in (row for row in grid.rows if row.number > headings.number):
        numbers = any(cell.strip().isdigit() for cell in row.cells[:MAX_COLUMNS])
        if numbers or row.cells == headings.cells or "name" not in (known := _known(row)) or len(known) < 3:
            rows.append(row)
            continue
        titled = len(rows) > 1 and sum(map(bool, rows[-1].cells)) == 1 and rows[-1].number > rows[-2].number + 1
        yield grid._replace(rows=rows[:-1] if titled else rows), headings
        rows, headings = [], row
    yield grid._replace(rows=rows), headings


def read_roster(grids: Sequence[Grid], title: str, name_column: int | None = None, gm: str = "") -> Enrol:
    """Read every sheet. `title` names an encounter that has no name, and `name_column` answers `WhichColumn`."""
    headings = [_headings(grid) for grid in grids]
    if grids and not any(headings):
        headings = _with_names_in(grids, name_column)
    roster = _Roster()
    for grid, row in zip(grids, headings, strict=True):
        if row:
            for part, its_headings in _stacked(grid, row):
                roster.add_table(Table(part, its_headings, title, gm))
        elif grid.rows:
            roster.warnings.append(f"The sheet {names.quoted(grid.sheet)} was not read: it has no Name column.")
    return roster.enrolment()


class _Roster:
    """The rows of all the sheets, gathered."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._notes: list[str] = []
        self._recruits: dict[tuple[str, str], Recruit] = {}
        self._bands: dict[str, tuple[str, dict[str, Band]]] = {}  # by encounter: its name, and its foes
        self._powers_listed = 0
        self._bad_rows: list[str] = []
        self._left_out: list[str] = []
        self._examples: dict[str, str] = {}
        self._converted: Counter[str] = Counter()

    def add_table(self, table: Table) -> None:
        for row in table.rows():
            self._powers_listed += row.powers_listed
            if self._powers_listed > MAX_LISTED_POWERS:
                raise RuleError(f"A roster lists at most {MAX_LISTED_POWERS:,} powers. Import it in parts.")
            if faults := row.faults or self._clash(row):
                self._bad_rows.append(" ".join(faults))
            else:
                self._add(row)
        self.warnings += table.warnings()
        self._notes += table.notes()

    def _clash(self, row: ReadRow) -> list[str]:
        """A foe may have a row in each of several encounters, if the later ones add nothing to their sheet."""
        recruit, key = row.recruit, names.fold(row.recruit.name)
        first = self._recruits.get((recruit.side, key))
        if first is None:
            return []
        twice = f"{recruit.place}: {recruit.name} is there twice ({first.place} too)"
        if not row.encounters or any(key in self._bands.get(names.fold(name), ("", {}))[1] for name in row.encounters):
            return [f"{twice}. Keep one row, or rename one. A column Count says how many there are."]
        sheet = first.applied(Sheet(), ANY_SYSTEM)
        if recruit.applied(sheet, ANY_SYSTEM) != sheet:
            return [f"{twice}, with other numbers. Give them in the first row, or rename one."]
        return []

    def _add(self, row: ReadRow) -> None:
        key = names.fold(row.recruit.name)
        recruit = self._recruits.setdefault((row.recruit.side, key), row.recruit)
        if len(self._recruits) > KINDS[Foe].most + MAX_COMBATANTS:
            raise RuleError(f"A game takes at most {KINDS[Foe].most:,} foes and {MAX_COMBATANTS} characters.")
        for name in row.encounters:
            self._bands.setdefault(names.fold(name), (name, {}))[1][key] = Band(recruit.name, row.count or 1)
        self._left_out += row.left_out
        self._examples = row.converted | self._examples
        self._converted.update(row.converted.keys())

    def _encounters(self) -> Iterator[Encounter]:
        if len(self._bands) > KINDS[Encounter].most:
            self._left_out.append(f"No encounter was read, since a game holds at most {KINDS[Encounter].most}.")
            return
        for name, bands in self._bands.values():
            encounter = Encounter(name, tuple(bands.values()))
            try:
                encounter.check()
                yield replace(encounter, name=names.new_name(name, commas=True))
            except RuleError as error:
                self._left_out.append(f"The encounter {names.quoted(name)}: {error}")

    def enrolment(self) -> Enrol:
        if not (self._recruits or self._bad_rows):
            raise RuleError("It has headings, but no rows under them.")
        encounters = tuple(self._encounters())
        converted = (
            f"{done}, in {names.counted(rows, 'row')}: {self._examples[done]}."
            for done, rows in self._converted.items()
        )
        return Enrol(
            recruits=tuple(self._recruits.values()),
            warnings=tuple(self.warnings),
            notes=(*self._notes, *converted),
            bad_rows=tuple(self._bad_rows),
            left_out=tuple(self._left_out),
            encounters=encounters,
        )
