"""Reading a 4e Character Builder file (.dnd4e), from the offline builder or the online one.

Both save their finished numbers under StatBlock and PowerStats. Only the online one saves reach and rules text.
"""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from bot.files.text import text_of
from rules.actions.importing import ImportCharacter
from rules.actions.sheets import SheetEdit
from rules.core import names
from rules.core.damage import Damage, read_damage, types_in
from rules.core.limits import MAX_POWERS, modifier
from rules.core.power import ACTIONS, REACHES, USAGES, Power, plain
from rules.dnd4e.attacks import split_bonuses
from rules.dnd4e.stats import ABILITY_NAMES, CHARACTER_ROLES, DEFENCES, SKILLS, ability_modifier, title
from rules.errors import RuleError, located
from rules.powers.act import SECOND_WIND

MAX_TAGS = 100_000
_ROOT = re.compile(r"<D20Character\b")
_SAVE_AGAIN = "Open it in the Character Builder and save it again."
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")
_DAMAGE = re.compile(r"(?:[0-9]*d[0-9]+|[1-9][0-9]*)(?:[+-](?:[0-9]*d)?[0-9]+)*")

# Each stat of a sheet, and the names that a file may give it.
_STATS = {
    **{defence: (defence, f"{defence} defense") for defence in DEFENCES},
    "ac": ("ac", "armor class"),
    "initiative": ("initiative",),
    "surges": ("healing surges",),
    **{short: (ability, short) for ability, short in ABILITY_NAMES.items()},
    **{skill: (skill,) for skill in SKILLS},
}
_ACTIONS = {**{action: action for action in ACTIONS}, "opportunity": "immediate", "no": "free"}
_BASIC_REACH = {"melee basic attack": "melee", "ranged basic attack": "ranged"}


def is_builder_file(text: str) -> bool:
    return bool(_ROOT.search(text[:1000]))


def read_character(data: bytes) -> ImportCharacter:
    character = _character_sheet(data)
    stats = _stat_block(character)
    hp = _number(stats, "hit points")
    level = _number({"level": character.findtext("Details/Level", "")} | stats, "level")
    if hp is None or level is None:
        raise RuleError(f"It does not give the character's level and hit points. {_SAVE_AGAIN}")
    numbers = {stat: number for stat, called in _STATS.items() if (number := _number(stats, *called)) is not None}
    numbers |= {ability: ability_modifier(numbers[ability]) for ability in ABILITY_NAMES.values() if ability in numbers}
    if class_hp := _number(stats, "_per-level-hps"):
        numbers["class_hp"] = class_hp

    attack, powers = split_bonuses(_powers(character))
    numbers |= attack

    roles = (names.fold(one.get("name", "")) for one in character.iterfind("RulesElementTally/*[@type='Role']"))
    role = next((role for role in roles if role in CHARACTER_ROLES), None)
    written = ", ".join(f"{stat} {number}" for stat, number in numbers.items())
    return ImportCharacter(
        name=_name(character.findtext("Details/name", "")),
        edit=SheetEdit(hp=hp, level=level, role=role, stats=written),
        powers=powers,
        missing=(*(() if role else ("role",)), *(title(stat) for stat in _STATS if stat not in numbers)),
    )


def _character_sheet(data: bytes) -> Element:
    text = (text_of(data) or "").strip()
    if not is_builder_file(text):
        raise RuleError(
            "It is not a Character Builder file, which ends in .dnd4e, or a file from /char show. "
            "/game import takes a spreadsheet."
        )
    if text.count("<") > MAX_TAGS:
        raise RuleError(f"It is over the limit of {MAX_TAGS:,} XML tags.")
    try:
        character = fromstring(text, forbid_dtd=True).find("CharacterSheet")
    except DefusedXmlException:
        raise RuleError(f"It holds a DOCTYPE, which no builder writes. {_SAVE_AGAIN}") from None
    except ParseError as error:
        raise RuleError(f"It is damaged or cut short at line {error.position[0]}. {_SAVE_AGAIN}") from None
    if character is None:
        raise RuleError(f"It holds no character sheet. {_SAVE_AGAIN}")
    return character


def _key(text: str) -> str:
    return " ".join(text.lower().split())


def _name(text: str) -> str:
    """A name that the bot can hold: with no comma, and not too long."""
    return names.tidy(names.tidy(text.replace(",", " "))[: names.MAX_NAME])


def _stat_block(character: Element) -> dict[str, str]:
    """Each stat's value, under its own name and under every alias."""
    return {
        _key(named.get("name", "")): stat.get("value", "")
        for stat in character.iterfind("StatBlock/Stat")
        for named in (stat, *stat.iterfind("alias"))
    }


def _number(values: dict[str, str], *called: str) -> int | None:
    """The number under the first of these names that has one."""
    for name in called:
        if text := values.get(name, "").strip():
            if not _WHOLE.fullmatch(text):
                raise RuleError(f"Its {name} is {names.quoted(text)}, which is no whole number. {_SAVE_AGAIN}")
            return int(text)
    return None


def _powers(character: Element) -> tuple[Power, ...]:
    """Each with its whole attack bonus. The one that should be the default attack comes first."""
    powers: dict[str, Power] = {}
    for element in character.iterfind("PowerStats/Power"):
        name = _name(element.get("name", ""))
        if (key := names.fold(name)) and key not in powers:
            if len(powers) == MAX_POWERS:
                raise RuleError(f"It has more than the {MAX_POWERS} powers that a sheet holds.")
            with located(name):
                powers[key] = _power(name, element)
    return tuple(sorted(powers.values(), key=_precedence))


def _precedence(power: Power) -> tuple[bool, int, bool, int]:
    """Attacks that deal damage, the at-will ones first. Basic attacks follow the class's own, the better one first."""
    basic = names.fold(power.name) in _BASIC_REACH
    return power.deed != "attack", USAGES.index(power.usage), basic, -power.bonus if basic else 0


def _power(name: str, element: Element) -> Power:
    # A field that is given again belongs to a secondary attack, so the first one counts.
    fields = {_key(one.get("name", "")): _key(one.text or "") for one in reversed(element.findall("specific"))}
    weapon = {one.tag: _key(one.text or "") for one in element.iterfind("Weapon[1]/*")}  # the one in hand
    usage = next((usage for usage in USAGES if fields.get("power usage", "").startswith(usage)), "at-will")
    action = _ACTIONS.get(fields.get("action type", "").partition(" ")[0], "standard")
    reach = fields.get("attack type", "").partition(" ")[0] or _BASIC_REACH.get(names.fold(name), "")
    slot = () if action == "standard" else (action,)
    if names.fold(name) == names.fold(SECOND_WIND.name):
        return replace(SECOND_WIND, traits={**SECOND_WIND.traits, **plain(*slot)})
    traits = [usage, *slot, *([reach] if reach in (*REACHES, "personal") else [])]

    # The builders work out a bonus even for a heal. Only an attack has a defence.
    defence, bonus = weapon.get("Defense"), _number({"attack bonus": weapon.get("AttackBonus", "")}, "attack bonus")
    if defence not in DEFENCES or bonus is None or fields.get("power type") == "utility":
        return Power(name, traits=plain(*traits, "utility"))
    damage = _damage(weapon)
    traits = [trait for trait in traits if trait != "personal"] + [f"vs {defence}"]
    if damage is None:
        traits.append("no damage")
    elif fields.get("miss", "").startswith("half damage"):
        traits.append("half on miss")
    if "reliable" in fields.get("keywords", ""):
        traits.append("reliable")
    return Power(name, damage, plain(*traits), modifier(bonus))


def _damage(weapon: dict[str, str]) -> Damage | None:
    """Dice or a number, with its types. None for nothing, and for words such as "As Above"."""
    amount = weapon.get("Damage", "").replace(" ", "").replace("+-", "-")
    if not _DAMAGE.fullmatch(amount):
        return None
    return read_damage(" ".join((amount, *types_in(weapon.get("DamageType", "")))))
