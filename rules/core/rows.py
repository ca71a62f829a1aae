"""Reading a table as people post it: rows of faces and what they give. Roll tables and random tables share this."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from rules.core.names import fold, quoted, tidy
from rules.errors import RuleError

_LONGEST_LINE = 10_000  # more than an option or a form holds

_DASH = "[-‐‑‒–—―−]"
_FACE = r"(?:(?:a )?nat(?:ural)? ?)?[0-9]{1,6}+"
_SPAN = rf"{_FACE}(?: ?(?:{_DASH}|~|\.\.\.?|to) ?{_FACE})?"
_AND = ",|/|&|or|and"
_UP, _DOWN = r"\+| or (?:more|higher|above)| and up", r" or (?:less|lower|below)"
_FACES = rf"(?P<faces>{_SPAN}(?: ?(?:{_AND}) ?{_SPAN}){{0,9}})(?:(?P<up>{_UP})|(?P<down>{_DOWN}))?"
_MARK = rf"(?P<mark> ?(?:=>|->|[=|→]) ?| ?:(?![0-9]{{2}}\b) ?| ?{_DASH}{{1,3}} | {_DASH}(?![0-9])|\.?\) |\. )"
_MARKED = re.compile(rf"(?i){_FACES}{_MARK}(?P<text>.*)")
# These may be no rows at all: `3 goblins`, `10-foot pole`.
_UNMARKED = re.compile(rf"(?i){_FACES}(?:[ :—]|{_DASH}(?![0-9]))(?P<text>.+)")
_WITHIN = re.compile(rf"(?i)(?<![^\s;])(?={_FACES}{_MARK})")
_ALONE = re.compile(rf"(?<!\S)(?P<faces>[0-9]{{1,6}}(?:{_DASH}[0-9]{{1,6}})?)(?= )")
FACES = re.compile(rf"(?i){_FACES}")

_MONTH = r"(?:jan|feb|fév|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[nli]|a[uo][gû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)[a-z]?\.?"
DATE = re.compile(
    rf"(?i)[0-9]{{1,2}}(?:[-/]|\. ?){_MONTH}(?:[-/ ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,4}}"
    r"|(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[-./][0-9]{1,2}[-./](?:19|20)?[2-9][0-9])(?:[ T][0-9:]{4,8})?"
)
MADE_A_DATE = "A spreadsheet has made its range a date. Format that column as text, and type the range again."

_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"[-=_|:─+ ]{3,}|[|; ]*")
_BULLET = re.compile(r"^(?:[-*+–—>]{1,3} |[•◦▪·] ?|#{1,3} |-# )+")
# An emoji, or words that only lead up to the face: `🎲 3-5 = Rain`, `On a 10: crit`.
_DECORATION = re.compile(
    r"(?i)^(?:[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f ]{1,8}(?=[0-9])|(?:on|roll)(?: an?)? (?=[-–0-9 ]{1,15}[=:]))"
)
_BOLD = re.compile(r"\*\*+|`")
_ITALIC = re.compile(r"(?<![\w*\])])(\*|_{1,3})([^\s*_][^*_]*+)(?<=\S)\1(?!\w)")
_DIE = r"[0-9]{0,2}d(?:[0-9]{1,6}|%)"
DICE = re.compile(rf"(?i)(?<![^\W_]){_DIE}(?: ?\+ ?{_DIE}){{0,3}}(?: ?[-+] ?[0-9]{{1,6}})?(?![^\W_])")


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


def unformatted(text: str) -> str:
    """One line, without the marks of bold, italics and code. `2*3` and `snake_case` keep theirs."""
    return tidy(_ITALIC.sub(r"\2", _BOLD.sub("", tidy(text))))


def lines_of(text: str, most: int, spare: int = 0) -> list[str]:
    """The lines, without bullets and bold marks, and with one row to each. `spare` more are allowed, for a title."""
    filled = (line for line in text.splitlines() if not (_RULE.fullmatch(line.strip()) or _FENCE.fullmatch(line)))
    lines = at_most(list(islice(filled, most + spare + 1)), most, spare)
    lines = [unformatted(re.sub(r"\t+", " | ", line.strip())) for line in lines]
    if len(lines) == 1:
        lines = _run_on(lines[0])
    else:
        taken = {_spans(found)[0][0] for line in map(_bare, lines) if (found := _row_in(line))}
        lines = [part for line in lines for part in _joined(_bare(line), taken)]
    lines = at_most([line for line in map(_bare, lines) if not _RULE.fullmatch(line)], most, spare)
    for line in lines:
        if (date := DATE.match(line)) and line[date.end() :].lstrip().startswith(("|", "=")):
            raise RuleError(f"The row {quoted(line)} begins with a date. {MADE_A_DATE}")
    return lines


def at_most(lines: list[str], most: int, spare: int = 0) -> list[str]:
    """Refuse too many lines, or one far too long, before any work is done on them."""
    if len(lines) > most + spare:
        raise RuleError(f"A table has at most {most:,} rows, and {quoted(lines[most + spare])} is past that.")
    for line in lines:
        if len(line) > _LONGEST_LINE:
            raise RuleError(f"The line {quoted(line)} is far too long. Put each row on a line of its own.")
    return lines


def _bare(line: str) -> str:
    return _without_bars(_DECORATION.sub("", _BULLET.sub("", line.strip())).strip("; "))


def _without_bars(text: str) -> str:
    """Without the edges of a markdown table's cell. A spoiler's two bars stay."""
    return text.strip() if text.count("||") > 1 and " | " not in text and text.strip("| ") else text.strip("| ")


def _run_on(line: str) -> list[str]:
    """Part a whole table that is on one line. Discord turns line breaks that are pasted into an option into spaces."""
    if "| |" in line:
        return line.split("| |")
    found = list(_WITHIN.finditer(line))
    marks = Counter(one["mark"].strip() for one in found)
    usual = "=" if "=" in marks else max(marks, key=marks.__getitem__, default="")
    starts: list[int] = []
    following, numbered = None, usual == "="
    for _, readings in groupby(found, lambda one: one.end("mark")):  # `1, 2 =` also ends in `2 =`
        one = max(readings, key=lambda one: _spans(one)[0][0] == following)
        mark, low = one["mark"].strip(), _spans(one)[0][0]
        follows = low == following
        if low == 1 and len(starts) == 1 and line[: starts[0]].lower().endswith("table "):  # `Table 3: Weather`
            starts.clear()
        if starts and line[: one.start()].endswith((";", "; ")):
            begins = True
        elif mark in ("=", ":"):
            begins = mark == usual or follows
        else:  # a dash or a full stop comes after all sorts of numbers
            begins = mark == usual and (follows or not starts)
        if begins:
            numbered = numbered or follows or bool(starts and not starts[0])
            starts.append(one.start())
            following = _spans(one)[-1][1] + 1
    if starts and numbered:
        bullet = line[: starts[0]][-2:] if re.search(r"(?<!\S)[-*•] $", line[: starts[0]]) else ""
        head, *rows = (line[start:end].removesuffix(bullet) for start, end in pairwise([0, *starts, len(line)]))
        return [*head.split(";"), *(row.rstrip(",; ") for row in rows)]
    lines = line.split("• " if "• " in line else f" {line[:2]}" if line[:2] in ("- ", "* ") else ";")
    return lines if lines[1:] else _counted_off(line)


def _counted_off(line: str) -> list[str]:
    """Part `1-3 Rain 4-6 Sun`, which has no marks, at each face that is the next one."""
    dice = DICE.match(line)
    starts: list[int] = []
    following, end = reach(dice_in(dice[0]))[0] if dice else 1, -1
    for one in _ALONE.finditer(line):
        if one.start() > end and _spans(one)[0][0] == following:
            starts.append(one.start())
            following, end = _spans(one)[0][1] + 1, one.end() + 1
    # A sentence may count too: `Lose 1 gold or 2 silver`.
    if starts[1:] and (dice or following > len(starts) + 1 or (starts[2:] and not starts[0])):
        return [line[start:end] for start, end in pairwise([0, *starts, len(line)])]
    return [line]


def _joined(line: str, taken: set[int]) -> Iterator[str]:
    """Part one of several lines at `;`, where the next row follows. `taken` are the faces that begin lines."""
    row, *pieces = line.split(";")
    found = _MARKED.match(row)
    for piece in pieces:
        then = _MARKED.match(piece.strip())
        if found and then and _spans(then)[0][0] == (low := _spans(found)[-1][1] + 1) and low not in taken:
            yield row
            row, found = piece, then
        else:
            row += f";{piece}"
    yield row


def _row_in(line: str) -> re.Match[str] | None:
    return _MARKED.fullmatch(line) or _UNMARKED.fullmatch(line)


def _matches(lines: Sequence[str]) -> list[re.Match[str] | None]:
    """Each line as a row, if it is one. Above marked rows, `100 Trinkets` is a title."""
    found = [*map(_row_in, lines)]
    first, second, *_ = (*filter(None, found), None, None)
    if first and second and (first.re, second.re) == (_UNMARKED, _MARKED) and _spans(first) >= _spans(second):
        found[found.index(first)] = None
    return found


def marks_of(lines: Sequence[str]) -> list[str | None]:
    """What parts each line's faces from its text. Empty for `3 goblins`, and None if it begins with no face."""
    return [found.groupdict().get("mark", "").strip() if found else None for found in _matches(lines)]


def _spans(found: re.Match[str]) -> list[tuple[int, int]]:
    spans = []
    for span in re.split(f"(?i){_AND}", found["faces"]):
        ends = [{"00": 100, "000": 1000}.get(digits, int(digits)) for digits in re.findall("[0-9]+", span)]
        spans.append((ends[0], ends[-1]))
    return spans


def dice_in(line: str) -> str:
    """The dice that a line names, tidied, if it does."""
    named = DICE.search(line)
    return fold(named[0]).replace(" ", "").replace("%", "100").replace("d00", "d100") if named else ""


def reach(dice: str) -> tuple[int, int]:
    """The lowest and the highest total of dice that `dice_in` has found."""
    lowest = highest = 0
    for term in re.findall(r"[-+]?[0-9d]+", dice):
        count, is_die, sides = term.removeprefix("+").partition("d")
        lowest, highest = lowest + int(count or 1), highest + int(count or 1) * (int(sides) if is_die else 1)
    return lowest, highest


def read_rows(text: str, most: int) -> Posted:
    """The rows of a table of at most so many lines, in the order of their faces."""
    return rows_in(lines_of(text, most))


def rows_in(lines: Sequence[str], dice: str = "") -> Posted:
    """The same, for lines that are already parted, and whose dice may be known."""
    rows: list[Row] = []
    rest = []
    for line, found in zip(lines, _matches(lines), strict=True):
        if not found:
            named = "" if rows or dice else dice_in(line)
            dice = dice or named
            rest += [] if named and DICE.fullmatch(line) else [line]
            continue
        for low, high in (spans := _spans(found)):
            if high == 0 and (low or (rows and rows[-1].high in (9, 99))):  # the last face of a d10 or a d100
                high = 10 if (low or rows[-1].high) < 10 else 100
                low = low or high
            if low > high:
                raise RuleError(f"The row {quoted(line)} runs backwards, from {low} to {high}. Put the lower first.")
            if (low, high) == spans[-1]:
                lowest, highest = reach(dice) if dice else (1, high)
                low, high = min(low, lowest) if found["down"] else low, max(high, highest) if found["up"] else high
            rows.append(Row(low, high, _without_bars(found["text"])))
    return Posted(tuple(sorted(rows, key=lambda row: row.low)), dice, tuple(rest))


def check_faces(rows: Sequence[Row], lowest: int, highest: int) -> None:
    """Refuse rows, given in order, unless each face from `lowest` to `highest` is in just one."""
    if not rows:
        raise RuleError("It has no rows. Write each like this: 1-3 = text.")
    for row in rows:
        if not lowest <= row.low <= row.high <= highest:
            raise RuleError(f"The row {quoted(str(row))} cannot come up: the roll is from {lowest} to {highest}.")
    for before, after in pairwise([None, *rows, None]):
        first, last = before.high + 1 if before else lowest, after.low - 1 if after else highest
        if before and after and after.low < first:
            raise RuleError(f"{after.low} is in two rows: {quoted(str(before))} and {quoted(str(after))}. Change one.")
        if first <= last:
            beside = f"after {quoted(str(before))}" if before else f"before {quoted(str(after))}"
            raise RuleError(f"No row has {Row(first, last, '').faces}, {beside}. Add a row, or widen one.")
