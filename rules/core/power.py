"""A power: an attack with its damage and traits."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from rules.dice import parse

USAGES = ("at-will", "encounter", "daily")
REACHES = ("melee", "ranged", "area", "close")


@dataclass(frozen=True)
class Power:
    """`name` is empty for an attack made up on the spot. Each trait is kept as its `Word` writes it."""

    name: str = ""
    damage: str | None = None
    traits: tuple[str, ...] = ()
    bonus: int = 0

    def one_of(self, group: Collection[str]) -> str | None:
        """Whichever of these traits the power has."""
        for trait in self.traits:
            if trait in group:
                return trait
        return None

    @property
    def usage(self) -> str:
        return self.one_of(USAGES) or "at-will"

    @property
    def reach(self) -> str:
        return self.one_of(REACHES) or "melee"

    def number(self, word: str) -> int:
        """The number of a trait that has one; 0 without that trait."""
        for trait in self.traits:
            if trait_word(trait) == word:
                return int(re.sub(r"\D", "", trait))
        return 0


def trait_word(trait: str) -> str:
    """A trait without its number."""
    return trait.strip("0123456789 ").lower()


def read_damage(text: str) -> str:
    """Typed damage, checked and in its tidy form."""
    expression = parse(text)
    return f"{expression.text} {expression.label}".strip()
