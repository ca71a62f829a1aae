"""A whole stat block: its title, its numbers and its attacks, with an account of what was left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.files.stat_block.attacks import read_attack
from bot.files.stat_block.cleaning import GLYPH, cleaned, trimmed
from bot.files.stat_block.entries import ROLL, Entry, name_before, split_entries, trait_names
from bot.files.stat_block.numbers import Numbers
from rules.actions.sheets import SheetEdit
from rules.core.limits import MAX_POWERS
from rules.core.names import exact, listed
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.dnd4e.attacks import split_bonuses
from rules.dnd4e.stats import DEFENCES, FOE_ROLES, RANKS, title
from rules.errors import RuleError
from rules.powers.system import System

MAX_BLOCK = 4000  # all that a form's field holds
_KIND = "|".join((*FOE_ROLES, *RANKS, "standard", "leader"))
_LEVEL = re.compile(rf"(?i)\b(?:level|lvl):?\s?(\d{{1,3}})((?:[\s,]{{1,2}}\(?(?:{_KIND})\b\)?){{1,4}})")
_CREATURE = re.compile(
    r"(?i)(?:tiny|small|medium|large|huge|gargantuan)\s(?:aberrant|elemental|fey|immortal|natural|shadow)\s"
    r"(?:animate|beast|humanoid|magical\sbeast)(?:\s?\([^()]*\))?(?:,\s(?!level|xp|init|hp)[a-z]+(?:\s(?-i:[a-z]+))?)*"
)
_AURA = re.compile(rf"(?is)(?:\([^()]*\)\s)?(?:{GLYPH}\s)?\baura\s\d.*?(?=\bHP:?\s?\d|(?<=\.)\s(?=Speed|AC\b)|$)")
_FOOT = re.compile(
    r"\b(?:(?:Alignment|ALIGNMENT|Equipment|EQUIPMENT)\b"
    r"|(?i:skills:?\s(?:[a-z]+:?\s?)?[-+]|str:?\s?\d+\s?(?:\(|,?\sdex|,?\scon)))"
    r"|(?m:^alignment)"
)


@dataclass(frozen=True)
class StatBlock:
    """`name` is empty if the text gave none. `doubts` say what it lacks, and `left_out` what the sheet lacks."""

    name: str
    sheet: Sheet
    doubts: tuple[str, ...]
    left_out: tuple[str, ...]


def read_stat_block(pasted: str, system: System) -> StatBlock:
    """Raises RuleError unless the text is one stat block, with a level and hit points."""
    if len(pasted) > MAX_BLOCK or len(text := cleaned(pasted)) > 2 * MAX_BLOCK:
        raise RuleError(f"A stat block holds at most {MAX_BLOCK:,} characters. Leave out its lore and tactics.")
    if not (level := _LEVEL.search(text)):
        raise RuleError(
            "No level and role were found, as in “Level 3 Brute”. Paste a 4e stat block from its name down."
        )
    if len(re.findall(r"(?i)\bAC:?\s?\d+[,;]?\sFort", text)) > 1:
        raise RuleError("That is more than one stat block. Paste one at a time.")
    numbers = Numbers()
    name = _name(text[: level.start()], numbers)
    text = text[level.end() :]
    foot = found.start() if (found := _FOOT.search(text)) else len(text)
    (head, entries), (tail, later) = split_entries(text[:foot]), split_entries(text[foot:])
    if aura := _AURA.search(head):
        start, called = name_before(head, aura.start())
        entries[:0] = (Entry(one, "", "", "") for one in (called or "an aura", *trait_names(aura[0])))
        head = f"{head[:start]} {head[aura.end() :]}"
    numbers.read(_CREATURE.sub("", head))
    numbers.read(tail)
    kinds = re.findall(r"[a-z]+", level[2].lower())
    rank = next((kind for kind in kinds if kind in RANKS), None)
    if (hp := numbers.given.pop("hp", 1 if rank == "minion" else None)) is None:
        raise RuleError("No hit points were found, as in “HP 29”. Add them under the level.")
    powers, left_out = _attacks([*entries, *later], system)
    stats = [f"{stat} {number}" for stat, number in numbers.given.items()] + numbers.wards
    stats += ["leader"] if "leader" in kinds else []
    role = next((kind for kind in kinds if kind in FOE_ROLES), None)
    edit = SheetEdit(hp=hp, level=int(level[1]), role=role, rank=rank, stats=", ".join(stats))
    sheet, (attack, own) = edit.applied(Sheet(), system.glossary), split_bonuses(powers)
    sheet = replace(sheet, stats={**sheet.stats, **attack}, powers=own)
    left_out += numbers.unread
    if numbers.unused:
        left_out.append(f"No place on a sheet: {listed(dict.fromkeys(numbers.unused))}")
    return StatBlock(name, sheet, tuple(_doubts(sheet, pasted)), tuple(left_out))


def _name(above: str, numbers: Numbers) -> str:
    """The last line above the level, without a count before it or a map's letter after it."""
    *earlier, line = [line for line in map(trimmed, _CREATURE.sub("\n", above).split("\n")) if line] or [""]
    if earlier:
        numbers.unread.append(f"above the name: {' '.join(earlier)}")
    if count := re.match(r"(\d+) ?x? ", line):
        numbers.unread.append(f"the number before the name, {count[1]}. Give it in How many")
    return re.sub(r"^\d+ ?x? | \([A-Z]\)$|,", "", line)


def _attacks(entries: Sequence[Entry], system: System) -> tuple[list[Power], list[str]]:
    """The powers, and what was left out of them. Those that repeat another attack are read last."""
    powers: list[Power] = []
    left_out, others = [], []
    for entry in sorted(entries, key=lambda entry: not ROLL.search(entry.body)):
        try:
            read = read_attack(entry, system, powers)
        except RuleError as error:
            left_out.append(f"All of {entry.name}: {str(error).rstrip('.')}")
            continue
        if read is None and entry.name and not ROLL.search(entry.body):
            others.append(entry.name)
        elif read is None:
            left_out += filter(None, [trimmed(f"{entry.name}: {entry.body}")])
        elif len(powers) >= MAX_POWERS or exact(read.power.name, powers):
            left_out.append(f"All of {entry.name}: a sheet holds {MAX_POWERS} powers, each with a name of its own")
        else:
            powers.append(read.power)
            left_out += [f"Of {entry.name}: {read.unread}"] if read.unread else []
    if others:
        left_out.append(f"With no attack roll of their own: {listed(others, most=MAX_POWERS)}")
    return powers, left_out


def _doubts(sheet: Sheet, pasted: str) -> list[str]:
    doubts = []
    if missing := [title(name) for name in (*DEFENCES, "initiative") if name not in sheet.stats]:
        doubts.append(f"Not found, and so left at the default: {listed(missing)}.")
    if not sheet.powers:
        doubts.append("No attack was found. One reads like “Bite (standard; at-will) +6 vs. AC; 1d8 + 2 damage”.")
    if len(pasted) >= MAX_BLOCK - 1:
        doubts.append(f"The form holds {MAX_BLOCK:,} characters, so the end may have been cut off.")
    return doubts
