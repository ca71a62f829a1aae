"""/power."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Bonus, Traits
from bot.commands.slash import Option, slash
from rules.actions.powers import ListPowers, RemovePower, SetPower

PowerOwner = Annotated[str | None, Option("Whose; by default your character's. A GM may name any foe", suggest.owners)]
SavedPower = Annotated[str, Option("The power's name", suggest.one(suggest.powers))]


@slash("power set")
def set_power(
    name: SavedPower,
    damage: Annotated[str | None, Option("Its damage or healing, such as d8+2 or 2d6 fire")] = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: PowerOwner = None,
    effect: Annotated[
        str | None, Option("What it leaves on its targets, such as dazed or +2 attack", suggest.one(suggest.effects))
    ] = None,
    until: Annotated[
        str | None, Option("How long: save, end of my turn; by default the fight", suggest.one(suggest.durations))
    ] = None,
    then: Annotated[str | None, Option("Saved attacks that follow its own, such as 2 Claw; or none")] = None,
) -> SetPower:
    """Save a power, or change one"""
    return SetPower(
        name=name, damage=damage, traits=traits, bonus=bonus, actor=as_, effect=effect, until=until, then=then
    )


@slash("power list")
def list_powers(as_: PowerOwner = None) -> ListPowers:
    """See saved powers, and which are spent"""
    return ListPowers(actor=as_)


@slash("power remove")
def remove_power(name: SavedPower, as_: PowerOwner = None) -> RemovePower:
    """Remove a saved power"""
    return RemovePower(name=name, actor=as_)
