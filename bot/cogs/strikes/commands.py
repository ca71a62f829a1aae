"""Strikes: /combo."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import As, Damage, PowerName, Rolled, Say, Target
from bot.commands.slash import Option, slash
from rules.systems.strikes.combo import Combo


@slash("combo")
def combo(
    target: Target = None,
    with_: Annotated[str | None, Option("Who else is in, separated by commas", suggest.several(suggest.allies))] = None,
    power: PowerName = None,
    damage: Damage = None,
    as_: As = None,
    rolled: Rolled = None,
    say: Say = None,
) -> Combo:
    """Strikes: attack together. Others join with a tap"""
    return Combo(target=target, partners=with_, power=power, damage=damage, actor=as_, rolled=rolled, say=say)
