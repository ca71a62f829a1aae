"""The course of a fight: /fight, /order, /next and /board."""

from typing import Annotated

from bot.cogs.encounters.requests import StartNamedFight
from bot.cogs.fight.board import ShowBoard
from bot.commands import suggest
from bot.commands.options import Rolled
from bot.commands.slash import Option, slash
from rules.actions.fight import RESTS, EndFight, Order, Rest, StartFight
from rules.core.action import Next

_ORDER = suggest.several(
    lambda typing: [
        *suggest.characters(typing),
        *suggest.controlled_or_groups(typing),
        *["melee", "ranged"] * ("," not in typing.text),
    ]
)


@slash("fight start")
def start(
    party_bonus: Annotated[int | None, Option("Added to the party's initiative")] = None,
    foe_bonus: Annotated[int | None, Option("Added to the foes' initiative")] = None,
    rolled: Rolled = None,
    name: Annotated[str | None, Option("What to call it, on the board and in the log")] = None,
) -> StartFight | StartNamedFight:
    """GM: start a fight and roll initiative"""
    fight = StartFight(party_bonus=party_bonus, foe_bonus=foe_bonus, name=name, rolled=rolled)
    return fight if name is None else StartNamedFight(fight=fight)


@slash("fight end")
def end() -> EndFight:
    """GM: end the fight, sum it up, and say who leads the next"""
    return EndFight()


@slash("fight rest")
def rest(kind: Annotated[str, Option("Short: encounter powers. Extended: everything", choices=RESTS)]) -> Rest:
    """GM: the party rests"""
    return Rest(kind=kind)


@slash("order")
def order(
    names: Annotated[str | None, Option("Who goes first: names, melee or ranged", _ORDER, leads=True)] = None,
    after: Annotated[
        str | None, Option("Put them behind this one instead", suggest.one(suggest.everyone_or_groups))
    ] = None,
) -> Order:
    """See or change the party's order, or move someone in the initiative"""
    return Order(names=names, after=after)


@slash("next")
def next_(
    who: Annotated[str | None, Option("Whose turn to pass", suggest.one(suggest.controlled), leads=True)] = None,
    later: Annotated[bool, Option("Let the next one go first, and keep your turn")] = False,
) -> Next:
    """End your turn. In Skill Combat, the GM ends the round"""
    return Next(who=who, later=later)


@slash("board")
def board() -> ShowBoard:
    """Post the board again: the round, whose turn, health and effects"""
    return ShowBoard()
