"""4e's abilities, skills, defences, roles and ranks."""

from collections.abc import Callable
from string import capwords

from rules.core.limits import MAX_BONUS
from rules.core.names import spelled
from rules.core.sheet import Sheet
from rules.core.vocabulary import ANY_BONUS, DICE, DIE, Family, Word

ABILITIES = ("str", "con", "dex", "int", "wis", "cha")
ABILITY_NAMES = dict(
    zip(("strength", "constitution", "dexterity", "intelligence", "wisdom", "charisma"), ABILITIES, strict=True)
)
DEFENCES = ("ac", "fortitude", "reflex", "will")
DEFENCE_NAMES = {"fort": "fortitude", "ref": "reflex", "armour class": "ac", "armor class": "ac"}
_SKILLS_BY_ABILITY = {
    "str": ("athletics",),
    "con": ("endurance",),
    "dex": ("acrobatics", "stealth", "thievery"),
    "int": ("arcana", "history", "religion"),
    "wis": ("dungeoneering", "heal", "insight", "nature", "perception"),
    "cha": ("bluff", "diplomacy", "intimidate", "streetwise"),
}
USUAL_ABILITY = {skill: ability for ability, skills in _SKILLS_BY_ABILITY.items() for skill in skills}
SKILLS = tuple(sorted(USUAL_ABILITY))
_DERIVED_FROM = USUAL_ABILITY | {"initiative": "dex"}

CHARACTER_ROLES = ("controller", "defender", "leader", "striker")
FOE_ROLES = ("artillery", "brute", "controller", "lurker", "skirmisher", "soldier")
ROLES = tuple(sorted({*CHARACTER_ROLES, *FOE_ROLES}))
# What people from other games call a character's role.
ROLE_NAMES = {"healer": "leader", "support": "leader", "tank": "defender", "dps": "striker", "caster": "controller"}
RANKS = ("minion", "normal", "elite", "solo")


def role_label(role: str) -> str:
    """A role with what else it is called: `leader (healer, support)`."""
    others = [name for name, meant in ROLE_NAMES.items() if meant == role]
    return f"{role} ({', '.join(others)})" if others else role


def read_role(text: str) -> str | None:
    """The role that is typed, by any of its names or as its label."""
    known = {role: role for role in ROLES} | ROLE_NAMES | {role_label(role): role for role in ROLES}
    return known.get(spelled(text, known) or "")


def title(name: str) -> str:
    """A stat as sheets write it: `AC`, `STR`, `Stealth`."""
    return name.upper() if name in ("ac", *ABILITIES) else capwords(name)


def spellings(name: str) -> tuple[str, ...]:
    """The other ways to write an ability or a defence."""
    return tuple(spelling for spelling, meant in (ABILITY_NAMES | DEFENCE_NAMES).items() if meant == name)


def ability_modifier(score: int) -> int:
    """4e: a score of 16 is +3."""
    return (score - 10) // 2


def _level_plus(number: int) -> Callable[[Sheet], int]:
    return lambda sheet: sheet.level + number


def _derived(name: str) -> Callable[[Sheet], int]:
    """4e: the ability behind it plus half the level, if the sheet gives that ability."""
    ability = _DERIVED_FROM[name]
    return lambda sheet: sheet.stats[ability] + sheet.level // 2 if ability in sheet.stats else 0


def usual_ability(sheet: Sheet) -> str | None:
    """The ability of an attack that names none: the best given, on a sheet that has `item` in place of `attack`."""
    if "attack" in sheet.stats or "item" not in sheet.stats:
        return None
    return max((name for name in ABILITIES if name in sheet.stats), key=sheet.stats.__getitem__, default=None)


def _attack(sheet: Sheet) -> int:
    """4e: an ability, the item bonus and half the level. Without those, a monster's usual bonus."""
    ability = usual_ability(sheet)
    return sheet.stats[ability] + sheet.stats["item"] + sheet.level // 2 if ability else sheet.level + 5


def _defence(name: str, over_level: int) -> Word:
    return Word(name, ANY_BONUS, spellings(name), f"{title(name)} {{}}", default=_level_plus(over_level))


WILL = _defence("will", 12)
COMBAT_STATS = (
    _defence("ac", 14),
    _defence("fortitude", 12),
    _defence("reflex", 12),
    WILL,
    Word("attack", ANY_BONUS, ("to hit", "attack bonus"), "attack {:+}", default=_attack),
    Word("initiative", ANY_BONUS, ("init",), "initiative {:+}", default=_derived("initiative")),
    Word("regen", (0, MAX_BONUS), ("regeneration",), group="regen"),
)
REGEN_DICE = Word(
    "regen d6", (1, 99), written="regen {}d6", group="regen", family=Family("regen", DIE, f"regen(?:eration)? {DICE}")
)
SAVES = Word("saves", ANY_BONUS, ("save", "saving throw", "saving throws"), "saves {:+}")
ITEM = Word("item", ANY_BONUS, written="item {:+}")
# Surprise, challenges and morale read these in every system.
ENCOUNTER_STATS = (
    WILL,
    *(Word(name, ANY_BONUS, spellings(name), f"{title(name)} {{:+}}") for name in ABILITIES),
    *(Word(name, ANY_BONUS, written=f"{title(name)} {{:+}}", default=_derived(name)) for name in SKILLS),
    SAVES,
    Word("leader", side="foes"),
    Word("fearless", side="foes"),
)
# In the order of a sheet.
STATS = {word.name: word for word in (*COMBAT_STATS[:5], ITEM, *COMBAT_STATS[5:], *ENCOUNTER_STATS)}


def gives(sheet: Sheet, name: str) -> bool:
    """Whether the sheet has this number, or the ability that it is derived from."""
    return name in sheet.stats or _DERIVED_FROM.get(name) in sheet.stats


def stat(sheet: Sheet, name: str) -> int:
    """The sheet's number, or else its default: by level for attack and defences, by ability for a skill, or 0."""
    if name in sheet.stats:
        return sheet.stats[name]
    return STATS[name].default(sheet) if name in STATS else 0
