"""Damage, as parts that each have their dice and their types: `1d8[cold]+1d6[fire]`."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from rules.core.names import fold
from rules.dice import Expression, parse
from rules.dice.hints import as_range, dice_for
from rules.dice.notation import parse_typed
from rules.errors import RuleError

DAMAGE_TYPES = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")

Types = tuple[str, ...]


@dataclass(frozen=True)
class DamagePart:
    """`dice` is notation alone. `label` is what its bracket said, and is only ever shown."""

    dice: str
    types: Types = ()
    label: str = ""

    @property
    def expression(self) -> Expression:
        return parse(self.dice)


@dataclass(frozen=True)
class Damage:
    """What a power or a sheet rolls. `str` gives text that `read_damage` reads as the same."""

    parts: tuple[DamagePart, ...]
    label: str = ""

    @property
    def expression(self) -> Expression:
        """All the parts as one roll, for where their types make no difference."""
        return parse("+".join(part.dice for part in self.parts))

    def types(self, added: Collection[str] = ()) -> list[Types]:
        """Each part's types. Those `added` go to the parts with no bracket, or else to all."""
        every = all(part.label for part in self.parts)
        return [in_order({*part.types, *added}) if every or not part.label else part.types for part in self.parts]

    def __str__(self) -> str:
        return _written(self)


@lru_cache(maxsize=1024)
def _written(damage: Damage) -> str:
    dice = "+".join(f"{part.dice}[{part.label}]" if part.label else part.dice for part in damage.parts)
    if not damage.label:
        return dice
    with suppress(RuleError):
        if read_damage(plain := f"{dice} {damage.label}") == damage:
            return plain
    return f"{dice} # {damage.label}"


def in_order(types: Collection[str]) -> Types:
    """These damage types in their one fixed order, so that equal sets compare equal."""
    return tuple(kind for kind in DAMAGE_TYPES if kind in types)


def types_in(words: str) -> Types:
    """The damage types among some words: `(fire and cold)`."""
    return in_order(re.findall(r"\w+", fold(words)))


def one_part(dice: str, label: str = "") -> Damage:
    """Damage that is all of the types that its label names."""
    return Damage((DamagePart(dice, types_in(label)),), label)


def read_damage(text: str) -> Damage:
    """Typed damage. A bracket types its own dice, and any other label types the dice that have no bracket."""
    expression = parse_typed(text)
    if ends := as_range(expression.tree):
        raise RuleError(f"{expression.text} is a subtraction, and would deal nothing. Write dice: {dice_for(*ends)}.")
    return in_parts(expression)


def in_parts(expression: Expression) -> Damage:
    """A roll as damage, parted by its brackets."""
    if not expression.notes:
        return one_part(expression.text, expression.label)
    parts = _parts(expression)
    if len({part.label for part in parts}) == 1:
        return one_part(expression.text, expression.label)
    damage = Damage(tuple(parts), expression.plain_label)
    typed = zip(parts, damage.types(types_in(damage.label)), strict=True)
    return Damage(tuple(DamagePart(part.dice, types, part.label) for part, types in typed), damage.label)


def _parts(expression: Expression) -> list[DamagePart]:
    """A flat number goes with the dice before it, unless both have a bracket. So does whatever is subtracted."""
    parts: list[tuple[str, str]] = []
    for term, label in _terms(expression):
        dice, held = parts[-1] if parts else ("", "")
        rolls, subtracts = "d" in term, term.startswith("-")
        if subtracts and held and label and label != held:
            raise RuleError(f"Damage of one type cannot be taken from another. Leave out [{label}].")
        apart = bool(held or (label and "d" in dice)) if rolls else bool(held and label)
        if parts and (subtracts or not apart):
            parts[-1] = dice + term, held or label
        else:
            parts.append((term.removeprefix("+"), label))
    return [DamagePart(dice, types_in(label), label) for dice, label in parts]


def _terms(expression: Expression) -> Iterator[tuple[str, str]]:
    """Each term of the sum, with its sign, and the words of its brackets."""
    text, starts, depths = expression.text, [0], [0]
    for place, mark in enumerate(text):
        if mark in "+-" and place and not depths[-1] and text[place - 1] not in "x*/":
            starts.append(place)
        depths.append(depths[-1] + (mark == "(") - (mark == ")"))
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        notes = [(place, words) for place, words in expression.notes if start < max(place, 1) <= end]
        if any(depths[place] for place, _ in notes) and parse(text[start:end]).pools[1:]:
            raise RuleError("A type goes outside round brackets. Write each part by itself: 1d8x2[cold]+1d6x2[fire].")
        yield text[start:end], ", ".join(dict.fromkeys(words for _, words in notes))
