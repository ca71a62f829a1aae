"""/hp and /effect."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.command import Option, slash
from bot.cogs.options import Bonus, Rolled
from bot.cogs.suggest import fixed, one, several
from rules.actions.effects import AddEffect, RemoveEffect, Save
from rules.actions.hp import ChangeHealth
from rules.core.damage import DAMAGE_TYPES

Victims = Annotated[str, Option("On whom; several are separated by commas", several(suggest.everyone_or_groups))]


@slash("hp")
def hp(
    change: Annotated[str, Option("-3, +2, =5, -2d6, -0.5, surge, temp 5 or revive")],
    who: Annotated[
        str | None, Option("Whose; by default your character's", several(suggest.everyone_or_groups))
    ] = None,
    type: Annotated[str | None, Option("The damage type, for resistances", several(fixed(*DAMAGE_TYPES)))] = None,
) -> ChangeHealth:
    """Damage, heal or set health"""
    return ChangeHealth(change=change, who=who, type=type)


@slash("effect add")
def add(
    who: Victims,
    name: Annotated[str, Option("The effect, such as dazed", one(suggest.effects))],
    until: Annotated[
        str | None,
        Option("save, 3 rounds, end of Bryn's turn or fight; by default until removed", one(suggest.durations)),
    ] = None,
) -> AddEffect:
    """Put an effect on someone"""
    return AddEffect(who=who, name=name, until=until)


@slash("effect remove")
def remove(who: Victims, name: Annotated[str, Option("The effect", one(suggest.effects_on))]) -> RemoveEffect:
    """End an effect"""
    return RemoveEffect(who=who, name=name)


@slash("effect save")
def save(
    who: Annotated[str, Option("Who saves", one(suggest.controlled_or_groups))],
    name: Annotated[str | None, Option("The effect; by default each that a save ends", one(suggest.effects_on))] = None,
    bonus: Bonus = None,
    rolled: Rolled = None,
) -> Save:
    """Roll a saving throw: 10 or more ends the effect"""
    return Save(who=who, name=name, bonus=bonus, rolled=rolled)
