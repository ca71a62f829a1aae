"""Reading a table as people post it: rows of faces and what they give. Roll tables and random tables share this."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.core.names import fold, quoted, tidy
from rules.errors import RuleError

_FACE = r"(?:(?:a )?nat(?:ural)? ?)?[0-9]{1,6}"
_SPAN = rf"{_FACE}(?: ?(?:[-‐‑‒–—―−~]|\.\.+|to) ?{_FACE})?"
_FACES = rf"{_SPAN}(?: ?(?:,|/|&|or|and) ?{_SPAN}){{0,9}}\+?"
_MARK = r" ?(?:=>|->|[=:|→]) ?| ?[-‐‑‒–—―−]+ | ?[-‐‑‒–—―−]+(?![0-9])|[.)] "
_MARKED = re.compile(rf"(?i)(?P<faces>{_FACES})(?:{_MARK})(?P<text>.*)")
_SPACED = re.compile(rf"(?i)(?P<faces>{_FACES}) (?P<text>.+)")
# Discord turns the line breaks of what is pasted into an option into spaces.
_RUN_ON = re.compile(rf"(?i)(?<!\S)(?:[-*•] )?[*_`]{{0,3}}{_FACES}[*_`]{{0,3}} ?[=:]")
_BULLET = re.compile(r"^(?:[-*+•◦▪·–—>]+ |[•◦▪·]|#{1,3} |-# )+")
_EMPHASIS = re.compile(r"\*+|__+|`+|(?<!\w)_|_(?!\w)")
_DICE = re.compile(r"(?i)(?<![^\W_])([0-9]{0,3}d(?:[0-9]{1,6}|%)(?: ?[-+] ?[0-9]{1,6})?)(?![^\W_])")


@dataclass(frozen=True)
class Row:
    """What the faces from `low` to `high` give."""

    low: int
    high: int
    text: str

    @property
    def faces(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"

    def __str__(self) -> str:
        return f"{self.faces} = {self.text}"


class Posted(NamedTuple):
    """A table as it was read. With no `rows`, no line began with a face, and all of them are in `rest`."""

    rows: tuple[Row, ...]
    dice: str  # as a line above the rows names them, if one does
    rest: tuple[str, ...]  # the lines that are no row, such as a title


def lines_of(text: str, most: int) -> list[str]:
    """The lines, without bullets and bold marks. A text of one line is parted at `;`, or else before each `3 =`."""
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("```")]
    if len(lines) == 1 and ";" in lines[0]:
        lines = lines[0].split(";")
    elif len(lines) == 1 and len(starts := [found.start() for found in _RUN_ON.finditer(lines[0])]) > 1:
        lines = [lines[0][start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)]
    else:
        lines = [part for line in lines for part in re.split(r";(?=\s*[0-9]{1,6}[-–0-9 ]{0,9}[=:])", line)]
    if len(lines := [line for line in lines if line.strip()]) > most:
        raise RuleError(f"A table has at most {most:,} lines. {quoted(lines[most])} is the first of too many.")
    bare = (tidy(_EMPHASIS.sub("", _BULLET.sub("", tidy(line.replace("\t", " | "))))).strip("|; ") for line in lines)
    return [line for line in bare if line.strip("-=_|:─ ")]


def read_rows(text: str, most: int) -> Posted:
    """The rows of a table of at most so many lines, in the order of their faces."""
    rows: list[Row] = []
    dice, rest = "", []
    for line in lines_of(text, most):
        if found := _MARKED.fullmatch(line) or _SPACED.fullmatch(line):
            rows += _rows(found["faces"], found["text"].strip(" |"), line)
            continue
        if not (rows or dice) and (named := _DICE.search(line)):
            dice = fold(named[1]).replace(" ", "").replace("%", "100")
            if named[0] == line:
                continue
        rest.append(line)
    return Posted(tuple(sorted(rows, key=lambda row: row.low)), dice, tuple(rest))


def _rows(faces: str, text: str, line: str) -> list[Row]:
    rows = []
    for span in re.split(r"(?i),|/|&|or|and", faces):
        ends = [100 if digits == "00" else int(digits) for digits in re.findall("[0-9]+", span)]
        if ends[0] > ends[-1]:
            raise RuleError(f"The row {quoted(line)} runs backwards. Put its lower face first.")
        rows.append(Row(ends[0], ends[-1], text))
    return rows


def check_faces(rows: Sequence[Row], lowest: int, highest: int) -> None:
    """Refuse rows, given in order, unless each face from `lowest` to `highest` is in just one."""
    for row in rows:
        if row.low < lowest or row.high > highest:
            raise RuleError(f"The row {quoted(str(row))} cannot come up: the roll is from {lowest} to {highest}.")
    for before, after in zip([None, *rows], [*rows, None], strict=True):
        first, last = before.high + 1 if before else lowest, after.low - 1 if after else highest
        if before and after and after.low < first:
            raise RuleError(f"{after.low} is in two rows: {quoted(str(before))} and {quoted(str(after))}. Change one.")
        if first <= last:
            beside = f"after {quoted(str(before))}" if before else f"before {quoted(str(after))}"
            raise RuleError(f"No row has {Row(first, last, '').faces}, {beside}. Add a row, or widen one.")
