"""The roll table: what each face of the attack die gives, and reading one as people post it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rules.core.limits import MAX_STRIKES
from rules.core.names import counted, fold, quoted
from rules.core.rows import Row, check_faces, read_rows
from rules.core.vocabulary import COUNTS
from rules.errors import RuleError

MAX_FACES = 100
_MOST_LINES = 2 * MAX_FACES  # with room for a title and remarks
_SHORT_DIE = 10
_USUAL_DICE = (4, 6, 8, 10, 12, 20, 100)
_COUNTS = {"no": 0, "zero": 0, "a": 1, **COUNTS, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_STRIKE = "(?:strike|hit|blow|attack)"
_SAID = re.compile(
    r"\b(?:(?P<fumble>crit(?:ical)? ?(?:fail(?:ure)?|miss)|fumbles?|botch(?:es)?)"
    rf"|(?P<critical>crit(?:ical)?(?: ?(?:{_STRIKE}|success))?)"
    r"|(?P<miss>miss(?:es)?|fail(?:s|ure)?|nothing)"
    rf"|(?P<count>[0-9]{{1,6}}|(?:{'|'.join(_COUNTS)})(?= {_STRIKE}|$))(?: ?x)?(?: ?{_STRIKE}s?)?"
    rf"|(?P<hit>{_STRIKE})"
    r"|an?|and|for|with|plain|normal|(?:the )?first(?: is)?|which is)\b"
)
_ROW = "miss, critical fail, 3 strikes, or critical hit / 5 strikes"


@dataclass(frozen=True)
class Entry:
    """What one face gives. If it is `critical`, its first strike is, and starts a chain."""

    strikes: int = 0
    critical: bool = False
    fumble: bool = False  # a critical fail, which calls for the second die

    def __str__(self) -> str:
        if not self.strikes:
            return "critical fail" if self.fumble else "miss"
        return ("critical hit / " if self.critical else "") + counted(self.strikes, "strike")


RollTable = tuple[Entry, ...]  # from face 1 up


def runs(table: RollTable) -> Iterator[tuple[Row, Entry]]:
    """The table's rows, with neighbouring faces that give the same in one."""
    for entry, run in groupby(range(1, len(table) + 1), lambda face: table[face - 1]):
        faces = list(run)
        yield Row(faces[0], faces[-1], str(entry)), entry


def _from_numbers(counts: list[int]) -> RollTable:
    """As published, only a 1 is a critical fail and only a 10 is critical."""
    return tuple(
        Entry(count, critical=face == _SHORT_DIE and count > 0, fumble=face == 1 and not count)
        for face, count in enumerate(counts, 1)
    )


def write_roll_table(table: RollTable) -> str:
    """Ten numbers if they say it all, or else its rows."""
    counts = [entry.strikes for entry in table]
    if len(table) == _SHORT_DIE and _from_numbers(counts) == table:
        return " ".join(map(str, counts))
    return "; ".join(str(row) for row, _ in runs(table))


def read_roll_table(text: str) -> tuple[RollTable, tuple[str, ...]]:
    """The table, and the lines that are no part of it, such as a title."""
    words = re.split(r"[\s,;/]+", text.strip(" ,;"))
    if all(re.fullmatch("[0-9]{1,9}", word) for word in words) and "\n" not in text.strip():
        if len(words) != _SHORT_DIE or max(map(int, words)) > MAX_STRIKES:
            raise RuleError(
                f"The short way takes ten numbers from 0 to {MAX_STRIKES}, the strikes for each face of the d10, "
                "as in 0 1 2 2 3 3 4 4 4 5. For another die, write rows: 1 = miss; 2-6 = 1 strike."
            )
        return _from_numbers(list(map(int, words))), ()
    rows, dice, rest = read_rows(text, _MOST_LINES)
    if not rows:
        raise RuleError(f"A roll table is rows such as “3-4 = 2 strikes”, or ten numbers. A row gives {_ROW}.")
    if beyond := next((row for row in rows if row.high > MAX_FACES), None):
        raise RuleError(f"The row {quoted(str(beyond))} is past the largest die, a d{MAX_FACES}.")
    die = max(row.high for row in rows)
    if dice and not re.fullmatch(r"1?d[0-9]+", dice) and rows[0].low > 1:
        raise RuleError(f"A roll table takes one die, and this names {dice}. Write its rows from 1 up.")
    if (named := re.fullmatch(r"1?d([0-9]+)", dice)) and int(named[1]) > die:
        raise RuleError(f"It names a d{named[1]}, but no row has {die + 1}. Add rows, or take the d{named[1]} out.")
    if not dice and die not in _USUAL_DICE and re.search(rf"\b{die}(?:\+| or (?:more|higher|above)| and up)", text):
        raise RuleError(f"The row for {die} or more does not say how far the die goes. Write it as {die}-20, say.")
    check_faces(rows, 1, max(die, 2))
    if lost := next((line for line in rest if re.search(rf"(?<![\w-]){die + 1}\b", line)), None):
        raise RuleError(
            f"{quoted(lost)} looks like the last row. Begin it with its faces, as in {die + 1} = 2 strikes."
        )
    return tuple(entry for row in rows for entry in [_entry(row)] * (row.high - row.low + 1)), rest


def _entry(row: Row) -> Entry:
    text = " ".join(re.findall(r"[-+]?[0-9]+|[^\W\d_]+", re.sub("~~[^~]*~~", " ", fold(row.text))))
    place = f"the row {quoted(str(row))}"
    if (unread := _SAID.sub("", text).strip()) == "x":
        raise RuleError(f"A multiplier has no place in {place}. The form has a field for it.")
    if unread:
        raise RuleError(f"Cannot read {quoted(unread)} in {place}. A row gives {_ROW}.")
    said = [(name, words) for found in _SAID.finditer(text) for name, words in found.groupdict().items() if words]
    kinds = {name for name, _ in said}
    counts = {int(words) if words.isdigit() else _COUNTS[words] for name, words in said if name == "count"}
    misses, hits = kinds & {"fumble", "miss"} or 0 in counts, kinds & {"critical", "hit"} or any(counts)
    if bool(misses) == bool(hits) or len(counts) > 1:
        raise RuleError(f"Cannot tell what {place} gives. Write {_ROW}.")
    if misses:
        return Entry(fumble="fumble" in kinds)
    if "critical" in kinds and not counts:
        raise RuleError(f"Say how many strikes {place} gives, as in critical hit / 5 strikes.")
    if (count := max(counts, default=1)) > MAX_STRIKES:
        raise RuleError(f"An attack has at most {MAX_STRIKES} strikes, and {place} has more.")
    return Entry(count, critical="critical" in kinds)
