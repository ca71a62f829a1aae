"""Attacks and plain rolls."""

from typing import Annotated

from bot.cogs.command import Option, slash
from bot.cogs.options import As, Bonus, Damage, PowerName, Rolled, Target, Traits
from rules.actions.roll import RollDice
from rules.core.action import Attack


@slash("attack")
def attack(
    target: Target = None,
    power: PowerName = None,
    damage: Damage = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: As = None,
    rolled: Rolled = None,
) -> Attack:
    """Attack. Works with nothing set up"""
    return Attack(target=target, power=power, damage=damage, traits=traits, bonus=bonus, actor=as_, rolled=rolled)


@slash("roll", in_dms=True)
def roll(
    expression: Annotated[str, Option("Dice, such as 1d20+5 or 4d6kh3")],
    label: Annotated[str | None, Option("What the roll is for")] = None,
    secret: Annotated[bool, Option("Show it only to you, until you reveal it")] = False,
    rolled: Rolled = None,
) -> RollDice:
    """Roll any dice"""
    return RollDice(expression=expression, label=label, secret=secret, rolled=rolled)
