"""A spreadsheet's cells as text, and reading them from CSV."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from rules.errors import RuleError

MAX_ROWS = 12_000  # filled ones; more than a game can take
HEADINGS_WITHIN = 30  # filled rows
DELIMITERS = ",;\t|"


class Unusable(str):
    """A cell that is neither text nor a number. Its text is the refusal to show."""


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: Sequence[str]


class Grid(NamedTuple):
    rows: list[Row]  # without the blank ones
    sheet: str = ""  # in a workbook of several


class WhichColumn(RuleError):
    """No heading says where the names are. `columns` may hold them: a label for each, by its place."""

    def __init__(self, text: str, row: int, columns: dict[int, str]) -> None:
        super().__init__(text)
        self.row, self.columns = row, columns


def filled(rows: Iterator[Row]) -> list[Row]:
    """The rows that are not blank. Refuses more than `MAX_ROWS`."""
    found = list(islice((row for row in rows if any(map(str.strip, row.cells))), MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise RuleError(f"It has over {MAX_ROWS:,} rows, which is more than a game can take.")
    return found


def csv_grid(text: str, rank: Callable[[Row], tuple[int, ...]]) -> Grid:
    """Split by whichever delimiter finds the likeliest headings. `csv.Sniffer` is thrown by a title row."""

    def headings(delimiter: str) -> tuple[int, ...]:
        best: tuple[int, ...] = ()
        with suppress(RuleError):
            for row in islice(csv_rows(text, delimiter), HEADINGS_WITHIN):
                best = max(best, rank(row))
        return best

    return Grid(filled(csv_rows(text, max(DELIMITERS, key=headings))))


def csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells) and not cells[0].startswith("```"):  # as pasted from a chat
                yield Row(number, cells)
    except csv.Error:
        raise RuleError(
            f'Row {number + 1}: A cell there is far too long, or opens with " and does not end with one. '
            'Inside quotes, write " twice.'
        ) from None
