"""/attack and /use."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import As, Bonus, Damage, PowerName, Rolled, Say, Target, Traits
from bot.commands.slash import Option, slash
from rules.core.action import Attack, Use


@slash("attack")
def attack(
    target: Target = None,
    power: PowerName = None,
    damage: Damage = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: As = None,
    rolled: Rolled = None,
    say: Say = None,
) -> Attack:
    """Attack. Works with nothing set up"""
    return Attack(
        target=target, power=power, damage=damage, traits=traits, bonus=bonus, actor=as_, rolled=rolled, say=say
    )


@slash("use")
def use(
    power: Annotated[str, Option("Any power: an attack, a heal, Second Wind", suggest.one(suggest.usable_powers))],
    target: Annotated[
        str | None, Option("On whom; several are separated by commas", suggest.several(suggest.targets))
    ] = None,
    as_: As = None,
    say: Say = None,
    rolled: Rolled = None,
) -> Use:
    """Use a power: heal, shield, help or attack"""
    return Use(power=power, target=target, actor=as_, rolled=rolled, say=say)
