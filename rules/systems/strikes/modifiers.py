"""What traits, effects and armor change in an attack. The roll and its odds both start from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core.conditions import Condition
from rules.core.game import Combatant
from rules.core.limits import MAX_BONUS, MAX_STRIKES
from rules.core.power import Power, dice_of_family
from rules.core.vocabulary import DICE, DIE, Family, Word
from rules.dnd4e.attacks import ADVANTAGE_TRAIT
from rules.dnd4e.conditions import (
    ADVANTAGE,
    ARMOR,
    DAMAGE_DICE,
    DISADVANTAGE,
    DOUBLE,
    MORE_ARMOR,
    STRIKES,
    extra_damage,
    halved_by,
    strongest,
)
from rules.systems.strikes.house_rules import HouseRules
from rules.systems.strikes.roll_table import Entry

# Its name is not `armor`, which an older sheet may have as a stat of the table's own.
ARMOR_STAT = Word(
    "armor per strike", (0, MAX_BONUS), ("armor", "armour", "damage reduction"), in_own_names=True, called="armor"
)
_CRIT = Word("crit x", (1, 100), ("crit ×", "crits x", "critical x", "crit multiplier"), "crit x{}")
_EXTRA_DICE = Family("damage", DIE, rf"(?:extra |(?=[+d])){DICE} damage")
TRAITS = (
    _CRIT,
    Word(STRIKES, (1 - MAX_STRIKES, MAX_STRIKES - 1), ("strike",), "{:+} strikes"),
    Word("damage d6", (1, 99), written="+{}d6 damage", group=DAMAGE_DICE, family=_EXTRA_DICE),
    Word(DOUBLE),
    ADVANTAGE_TRAIT,
    Word(DISADVANTAGE),
)
TO_HIT_CONDITIONS = ("attack", "defences", ADVANTAGE, DISADVANTAGE)
CONDITIONS = frozenset({*TO_HIT_CONDITIONS, ARMOR, MORE_ARMOR, STRIKES, DAMAGE_DICE, DOUBLE})


def _added(one: Combatant, kind: str) -> int:
    return sum(amount for _, amount in strongest(one, kind)) if one.effects else 0


@dataclass(frozen=True)
class Modifiers:
    """What one attacker brings to an attack."""

    multiplier: int  # of a crit
    edge: int = 0  # 1 with advantage, and -1 with disadvantage
    bonus: int = 0
    strikes: int = 0
    flat: int = 0  # added once an attack, as are the `dice`
    dice: tuple[Condition, ...] = ()
    doubled: bool = False
    halved_by: str = ""

    @classmethod
    def of(cls, rules: HouseRules, attacker: Combatant, power: Power) -> "Modifiers":
        """The power's traits add to the attacker's effects. Advantage and disadvantage cancel."""
        if not (attacker.effects or power.traits or power.bonus):
            return cls(rules.crit_multiplier)

        def has(word: str) -> bool:
            return word in power.traits or bool(attacker.conditions(word))

        own = [Condition(DAMAGE_DICE, dice=dice)] if (dice := dice_of_family(power.traits, _EXTRA_DICE.head)) else []
        return cls(
            power.number(_CRIT.name) or rules.crit_multiplier,
            has(ADVANTAGE) - has(DISADVANTAGE) if rules.to_hit else 0,
            power.bonus + _added(attacker, "attack") if rules.to_hit else 0,
            power.number(STRIKES) + _added(attacker, STRIKES),
            extra_damage(attacker),
            (*own, *sorted(attacker.conditions(DAMAGE_DICE), key=lambda one: one.size)[-1:]),
            has(DOUBLE),
            halved_by(attacker, power),
        )

    def past_the_first(self) -> "Modifiers":
        """For the other targets among whom strikes are shared, who get nothing of what is added once."""
        return replace(self, flat=0, dice=())

    def kept(self, rules: HouseRules, faces: Sequence[int]) -> int:
        """The face that counts, of one or two."""
        return (min if self.edge < 0 else max)(faces, key=lambda face: worth(rules, face))

    def entry(self, rules: HouseRules, face: int, guard: int = 0) -> Entry:
        """What the face gives against these defences. Only a natural face is a crit or a critical fail."""
        entry = rules.table[face - 1]
        if self.bonus != guard and not (entry.critical or entry.fumble):
            entry = Entry(rules.table[min(max(face + self.bonus - guard, 1), rules.die) - 1].strikes)
        if entry.strikes and self.strikes:
            entry = Entry(min(max(entry.strikes + self.strikes, 1), MAX_STRIKES), entry.critical)
        return entry


def worth(rules: HouseRules, face: int) -> tuple[bool, int, bool, int]:
    """How good a face is: by its row, since a table may put its best rows low, and then by its number."""
    entry = rules.table[face - 1]
    return entry.critical, entry.strikes, not entry.fumble, face


def guard_of(rules: HouseRules, target: Combatant | None) -> int:
    """What the target's effects take off an attack roll."""
    return _added(target, "defences") if target and rules.to_hit else 0


def armor_of(target: Combatant | None) -> int:
    """The best that they have, on their sheet or as an effect, with any `+1 armor` or `-1 armor`."""
    if target is None:
        return 0
    best = max(target.sheet.stats.get(ARMOR_STAT.name, 0), 0, *(one.amount for one in target.conditions(ARMOR)))
    return max(0, best + _added(target, MORE_ARMOR))
