"""A random table as it is stored, and what makes one sound, alone and among a game's others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from rules.core.names import fold, new_name, quoted, tidy
from rules.core.rows import Row, check_faces, dice_in, reach
from rules.dice import parse
from rules.errors import RuleError, located

MAX_ROWS = 1000
MAX_TEXT = 500  # characters in a row
MAX_BRACKETS = 25  # rolled for one result, those of the tables that it names included
MAX_BRACKET_DICE = 40


@dataclass(frozen=True)
class Part:
    """Some words of a row, and the dice or the table that is rolled after them."""

    text: str = ""
    dice: str = ""
    table: str = ""

    def __str__(self) -> str:
        return f"{self.text}[{self.dice or self.table}]" if self.dice or self.table else self.text


@dataclass(frozen=True)
class TableRow:
    low: int
    high: int
    parts: tuple[Part, ...]

    @property
    def written(self) -> Row:
        return Row(self.low, self.high, "".join(map(str, self.parts)))

    def check(self) -> None:
        text, row = self.written.text, quoted(str(self.written))
        if not tidy(text):
            raise RuleError(f"The row for {self.written.faces} has no text. Write something there, such as Nothing.")
        if len(text) > 2 * MAX_TEXT or len(self.parts) > MAX_BRACKETS + 1:  # a member's alias may lengthen a row
            raise RuleError(f"The row {row} is too long, or has over {MAX_BRACKETS} brackets. Shorten it.")
        for part in self.parts:
            if part.dice and part.table:
                raise RuleError(f"A part of the row {row} has both dice and a table. Keep one.")
            with located(f"In the row {row}"):
                if part.dice and parse(part.dice).dice_count > MAX_BRACKET_DICE:
                    raise RuleError(f"A bracket rolls at most {MAX_BRACKET_DICE} dice. For more, multiply: [4d6x10].")


@dataclass(frozen=True)
class RandomTable:
    """Rows in the order of their faces."""

    name: str
    dice: str
    rows: tuple[TableRow, ...]

    @property
    def key(self) -> str:
        return fold(self.name)

    @cached_property
    def named(self) -> dict[str, str]:
        """The names of the tables that its rows roll, by key."""
        return {fold(part.table): part.table for row in self.rows for part in row.parts if part.table}

    @cached_property
    def size(self) -> int:
        """About how many bytes it takes when it is stored."""
        return sum(20 + len(str(part)) for row in self.rows for part in row.parts)

    def check(self) -> None:
        """Refuse a table that could not have been saved."""
        if table_name(self.name) != self.name:
            raise RuleError("Its name has stray spaces or invisible characters. Remove them.")
        if len(self.rows) > MAX_ROWS:
            extra = quoted(str(self.rows[MAX_ROWS].written))
            raise RuleError(f"A table has at most {MAX_ROWS:,} rows, and {extra} is past that.")
        if not self.dice or dice_in(self.dice) != self.dice or parse(self.dice).dice_count > MAX_BRACKET_DICE:
            raise RuleError(f"A table cannot be rolled with {quoted(self.dice)}. Name dice such as d20 or 2d6.")
        check_faces([row.written for row in self.rows], *reach(self.dice))
        for row in self.rows:
            row.check()


def table_name(text: str) -> str:
    """Tidy and check a name, which a row must be able to hold in brackets."""
    name = new_name(text, commas=True)
    if "[" in name or "]" in name or dice_in(name) == fold(name):
        raise RuleError("A table's name cannot be dice, or hold square brackets. Name it in words, such as Loot.")
    return name


def check_links(tables: Mapping[str, RandomTable], first: Iterable[str] = ()) -> None:
    """Refuse a loop, and a row that may roll too many brackets. A fault is sought in the `first` tables first."""
    most: dict[str, int] = {}
    path: list[tuple[RandomTable, TableRow]] = []

    def brackets(key: str) -> int:
        if key in tables and key not in most:
            if loop := [place for place, (table, _) in enumerate(path) if table.key == key]:
                way = " → ".join(table.name for table, _ in (*path[loop[0] :][:MAX_BRACKETS], path[loop[0]]))
                raise refusal(*path[loop[0]], f"makes a loop: {way}. Take one of those brackets out.")
            most[key] = max((in_row(tables[key], row) for row in tables[key].rows), default=0)
        return most.get(key, 0)

    def in_row(table: RandomTable, row: TableRow) -> int:
        path.append((table, row))
        count = sum(1 + brackets(fold(part.table)) for part in row.parts if part.dice or part.table)
        path.pop()
        if count > MAX_BRACKETS:
            cause = f"may roll {count} brackets, with those of the tables that it names; the limit is {MAX_BRACKETS}."
            raise refusal(table, row, cause)
        return count

    def refusal(table: RandomTable, row: TableRow, cause: str) -> RuleError:
        return RuleError(f"The row {quoted(str(row.written))} of {table.name} {cause}")

    for key in (*first, *tables):
        brackets(key)
