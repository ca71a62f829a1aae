"""The fields that the forms for characters and foes share, and the edit that they come to."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from bot.commands.forms import Edits, OpenForm, options, whole_number
from bot.replies.phrases import given_stats, glossary
from bot.replies.reply import Field
from bot.service.context import RequestContext
from rules.actions.sheets import SheetEdit
from rules.core import names
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.core.vocabulary import Typed
from rules.dnd4e.stats import CHARACTER_ROLES, RANKS, ROLE_NAMES, ROLES, role_label
from rules.errors import RuleError

_LABELS = {"hp": "Hit points", "damage": "Damage", "level": "Level", "role": "Role", "rank": "Rank"}
_EXAMPLES = {"hp": "30", "damage": "d8+2", "level": "1"}
_DICE = re.compile(r"^[0-9 ]*d[0-9]", re.IGNORECASE)
_BASIC = re.compile(r"(hp|level|damage)\b[\s:=]*(.+)|([0-9]+) ?hp")


def basic_keys(request: OpenForm, usual: Collection[str]) -> Collection[str]:
    """The basics to ask for. A draft keeps its own, even after a change of system."""
    return [key for key, _ in request.draft if key in _LABELS] or usual


def role_option(role: str) -> str:
    return role_label(role).capitalize()


def basic_fields(keys: Collection[str], sheet: Sheet | None, roles: tuple[str, ...]) -> Iterator[Field]:
    label = role_option if roles == CHARACTER_ROLES else str.capitalize
    given = {"hp": sheet.hp, "damage": sheet.damage, "level": sheet.level} if sheet else {}
    for key in keys:
        if key == "role":
            yield Field(key, _LABELS[key], options=options(roles, [sheet.role] if sheet else [], label))
        else:
            yield Field(key, _LABELS[key], str(given.get(key) or ""), _EXAMPLES[key])


def stats_field(view: View, sheet: Sheet, example: str) -> Field:
    defences = "" if "ac" in glossary(view).stats.idle else "ac 17, attack +6, "
    return Field("stats", "Stats", ", ".join(given_stats(view, sheet)), defences + example, long=True)


def sheet_edit(context: RequestContext, edits: Edits, now: Sheet) -> SheetEdit:
    """The change that these edits make to a sheet, as it is now."""
    invocation = context.invocation
    for key in ("hp", "damage", "role"):
        if key in edits and invocation.typed(key) is None:
            raise RuleError(f"{_LABELS[key]} can be changed, but not taken off a sheet. Fill it in again.")
    given: dict[str, str] = {key: invocation.typed(key) or "1" for key in ("hp", "damage", "level") if key in edits}

    def give(key: str, text: str) -> None:
        if given.setdefault(key, text) != text:
            raise RuleError(f"{_LABELS[key]} is given twice: {given[key]} and {text}. Keep one.")

    for word in edits.added("role"):
        give("rank" if word in RANKS else "role", word)
    before, items = _items(edits.before("stats")), _items(invocation.typed("stats") or "")
    stats = []
    # A form has room for only some of the basics, so its stats take any of them too.
    for item in (item for item in items if item not in before):
        word = names.fold(item)
        if found := _BASIC.fullmatch(word):
            give(found[1] or "hp", found[2] or found[3])
        elif word in (*ROLES, *ROLE_NAMES, *RANKS) and word not in glossary(context.view).stats.words:
            give("rank" if word in RANKS else "role", word)
        else:
            stats.append(item)
    stats = _stat_changes(context.view, [item for item in before if item not in items], stats, now)
    edit = SheetEdit(damage=given.get("damage"), role=given.get("role"), rank=given.get("rank"))
    if _DICE.search(given.get("hp", "")):
        edit = replace(edit, hp_dice=given.pop("hp"))
    hp, level = (whole_number(given.get(key), _LABELS[key]) for key in ("hp", "level"))
    return replace(edit, hp=hp, level=level, stats=", ".join(stats) or None)


def _items(text: str) -> list[str]:
    return names.split(re.sub(r"[;\n]", ",", text))


def _stat_changes(view: View, gone: list[str], added: list[str], now: Sheet) -> list[str]:
    """Each stat that was given another number, and `no stealth` for each that was deleted.

    One that was only written another way is left out, so that it keeps any change that someone else has made to it.
    """

    def read(item: str) -> list[Typed]:
        return glossary(view).stats.read(item, lambda name, near: None)

    old = {entry.word.name: entry for item in gone for entry in read(item)}
    changes = []
    for item in added:
        entries = read(item)
        new = [entry for entry in entries if old.pop(entry.word.name, None) != entry]
        changes += [item] if new == entries else [("no " * one.removed) + one.word.write(one.number) for one in new]
    return changes + [f"no {name}" for name in old if name in now.stats or name in now.tags]
