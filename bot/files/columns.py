"""The columns that a roster may have, and how a cell under each is read."""

import re
from dataclasses import replace

from bot.files.grid import Unusable
from rules.actions.roster import Recruit
from rules.actions.sheets import SheetEdit
from rules.core import names
from rules.core.game import Side
from rules.core.sheet import Sheet
from rules.dnd4e.stats import RANKS
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM

_STATS = ANY_SYSTEM.stats
_OWN = {
    "name": ("foe", "monster", "creature", "enemy", "character", "combatant", "npc", "pc"),
    "side": ("team",),
    "hp": ("hit points", "hps", "health", "max hp", "hp max", "maximum hp", "max hit points", "maximum hit points"),
    "damage": ("dmg", "damage dice", "damage die", "damage roll"),
    "level": ("lvl", "lv"),
    "role": (),
    "rank": (),
    "stats": ("tags",),
}
_MORE = {"atk": "attack", "attack bonus": "attack", "to hit": "attack"}
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("party", "pc", "pcs", "character", "characters", "player", "players", "hero", "heroes"), "party"),
    **dict.fromkeys(("foe", "foes", "enemy", "enemies", "monster", "monsters"), "foes"),
}
_TICKS = dict.fromkeys(("yes", "y", "true", "x", "1", "✓", "✔"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_BLANKS = ("", "-", "--", "n/a", "na", "none", "null")
_ERROR = re.compile(r"#(?:n/a|(?:ref|value|div/0|num|null|spill|error)!|name\?)")
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,.' ][0-9]{3}){1,2})(?:[.,]0+)?")


def _squeezed(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading)


COLUMNS = tuple(dict.fromkeys((*_OWN, *_STATS.numbered, *_STATS.plain)))
_HEADINGS = {
    _squeezed(spelling): column
    for spelling, column in (
        *((column, column) for column in COLUMNS),
        *((spelling, column) for column, spellings in _OWN.items() for spelling in spellings),
        *((f"{who} name", "name") for who in _OWN["name"]),
        *((spelling, word.name) for word in _STATS.words.values() for spelling in word.spellings),
        *_MORE.items(),
    )
}


def column_of(heading: str) -> str | None:
    """What a heading names, in any case and spacing, with or without a remark in brackets: `Hit Points (max)`."""
    return None if len(heading) > names.MAX_NAME else _HEADINGS.get(_squeezed(re.sub(r"\(.*", "", names.fold(heading))))


def is_blank(cell: str, column: str | None) -> bool:
    return not names.tidy(cell) if column == "name" else names.fold(cell[: names.MAX_NAME]) in _BLANKS


def with_cell(recruit: Recruit, column: str, cell: str) -> Recruit:
    """The row so far, with one more cell read and checked."""
    if isinstance(cell, Unusable):
        raise RuleError(str(cell))
    word = names.fold(cell)
    if _ERROR.fullmatch(word):
        raise RuleError(f"Its formula gives {names.quoted(cell)}. Mend it, or type the value.")
    if column == "name":
        return replace(recruit, name=names.new_name(cell))
    if column == "side":
        if word not in _SIDES:
            raise RuleError(f"{names.quoted(cell)} is not a side. Write party or foes.")
        return replace(recruit, side=_SIDES[word])
    _edited(SheetEdit(), column, cell, word).applied(Sheet(), ANY_SYSTEM)
    return replace(recruit, edit=_edited(recruit.edit, column, cell, word))


def _edited(edit: SheetEdit, column: str, cell: str, word: str) -> SheetEdit:
    match column:
        case "hp":
            return replace(edit, hp=_whole(word.removesuffix("hp").strip(), cell))
        case "level":
            return replace(edit, level=_whole(word, cell))
        case "damage":
            return replace(edit, damage=cell.strip())
        case "role":
            return _with_role(edit, word)
        case "rank":
            rank = "normal" if word == "standard" else word
            if edit.rank not in (None, rank):
                raise RuleError(f"The row gives two ranks, {edit.rank} and {names.quoted(cell)}. Keep one.")
            return replace(edit, rank=rank)
        case "stats":
            more = ", ".join(cell.splitlines())
        case _ if column in _STATS.plain and word in _TICKS:
            more = column if _TICKS[word] else f"no {column}"
        case _ if column in _STATS.numbered and (column not in _STATS.plain or _WHOLE.fullmatch(word)):
            more = f"{column} {_whole(word, cell)}"
        case _:
            takes = "yes, no or a whole number" if column in _STATS.numbered else "yes or no"
            raise RuleError(f"It takes {takes}, not {names.quoted(cell)}.")
    return replace(edit, stats=f"{edit.stats}, {more}" if edit.stats else more)


def _with_role(edit: SheetEdit, word: str) -> SheetEdit:
    """A 4e stat block writes the rank and the leader's mark with the role: `Elite Brute (Leader)`."""
    role = word.removesuffix("(leader)").strip()
    if role != word:
        edit = _edited(edit, "leader", "yes", "yes")
    parts = role.split()
    for rank in [part for part in parts if part in RANKS]:
        parts.remove(rank)
        edit = _edited(edit, "rank", rank, rank)
    return replace(edit, role=" ".join(parts) or None)


def _whole(word: str, cell: str) -> int:
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,]000", word):
        raise RuleError(f"{names.quoted(cell)} could be {word[:-4]} or {word[:-4]}000. Write one of those.")
    if re.fullmatch(r"[+-]?[0-9][.,]?[0-9]*e[+-]?[0-9]+", word):
        raise RuleError(f"{names.quoted(cell)} may have been rounded. Format the column as plain numbers.")
    number = _WHOLE.fullmatch(word)
    if number is None:
        raise RuleError(f"It takes a whole number, not {names.quoted(cell)}.")
    return int(number[1] + re.sub("[^0-9]", "", number[2]))
