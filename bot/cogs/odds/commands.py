"""/odds, /forecast and /luck."""

from typing import Annotated

from bot.cogs.encounters.commands import encounter_names
from bot.cogs.odds.attack import ShowOdds
from bot.cogs.odds.forecast import ShowForecast
from bot.cogs.odds.luck import ShowLuck
from bot.commands import suggest
from bot.commands.options import Bonus, Damage, PowerName, Traits
from bot.commands.slash import Option, slash
from bot.commands.suggest import one, several
from rules.actions.characters import Member
from rules.core.action import Attack


@slash("odds")
def odds(
    damage: Damage = None,
    power: PowerName = None,
    target: Annotated[
        str | None, Option("Whom, or several; by default your last target", several(suggest.targets))
    ] = None,
    with_: Annotated[str | None, Option("Strikes: who else is in the combo", several(suggest.allies))] = None,
    at_least: Annotated[int | None, Option("Also give the chance of this much damage, or this many hits")] = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: Annotated[
        str | None, Option("Whose power, or a group's; by default your character's", one(suggest.anyone))
    ] = None,
) -> ShowOdds:
    """See the exact odds of an attack, a combo or a heal, with a chart"""
    attack = Attack(target=target, power=power, damage=damage, traits=traits, bonus=bonus, actor=as_)
    return ShowOdds(attack=attack, partners=with_, at_least=at_least)


@slash("forecast")
def forecast(
    encounter: Annotated[str | None, Option("An encounter; by default the foes in play", encounter_names)] = None,
) -> ShowForecast:
    """GM: play the party against the foes many times, and see who wins"""
    return ShowForecast(encounter=encounter)


@slash("luck")
def luck(player: Annotated[Member | None, Option("Whose dice; by default the whole table's")] = None) -> ShowLuck:
    """Check the dice against what fair dice would give"""
    return ShowLuck(player=player)
