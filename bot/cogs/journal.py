"""Going back over what has happened."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.command import Option, slash
from bot.cogs.options import Bonus, Damage, Traits
from bot.cogs.suggest import one, several
from bot.features.campaign import ShowCampaign
from bot.features.fix import Fix
from bot.features.log import ShowLog
from bot.service.undo import Undo
from rules.core.action import Correction


@slash("undo")
def undo() -> Undo:
    """Take back the newest action. Repeat it to go further back"""
    return Undo()


@slash("fix")
def fix(
    who: Annotated[str | None, Option("Skill Combat: whose declaration", one(suggest.everyone))] = None,
    target: Annotated[str | None, Option("The right target", several(suggest.everyone))] = None,
    power: Annotated[str | None, Option("The right power", one(suggest.any_powers))] = None,
    damage: Damage = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: Annotated[str | None, Option("Who really acted", one(suggest.everyone))] = None,
) -> Fix:
    """GM: redo the newest roll with the same dice"""
    correction = Correction(who=who, target=target, power=power, damage=damage, traits=traits, bonus=bonus, actor=as_)
    return Fix(correction=correction)


@slash("log")
def log(
    fight: Annotated[int | None, Option("The fight's number; by default the newest", leads=True)] = None,
    campaign: Annotated[
        bool, Option("Show a recap and past fights instead; with fight, the list from that one back")
    ] = False,
) -> ShowLog | ShowCampaign:
    """Get a fight as a file, with every die, or a recap of the campaign"""
    if campaign:
        return ShowCampaign(before=None if fight is None else fight + 1)
    return ShowLog(fight=fight)
