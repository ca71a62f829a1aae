"""The course of a fight: /fight, /order, /next and /board."""

from dataclasses import replace
from typing import Annotated

from bot.cogs.encounters.requests import StartNamedFight
from bot.cogs.fight.board import ShowBoard
from bot.commands import suggest
from bot.commands.options import Rolled
from bot.commands.slash import Option, slash
from rules.actions.fight import RESTS, EndFight, Order, Rest, StartFight
from rules.actions.fighters import JoinFight, LeaveFight
from rules.core.action import Next

_CHARACTERS = suggest.several(suggest.characters)
Who = Annotated[str | None, Option("The characters; by default yours", _CHARACTERS, leads=True)]
_ORDER = suggest.several(
    lambda typing: [
        *(one.name for one in typing.context.view.party),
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
    with_: Annotated[str | None, Option("The characters who fight; by default those here", _CHARACTERS)] = None,
    against: Annotated[str | None, Option("Characters on the other side, as in a duel", _CHARACTERS)] = None,
    friendly: Annotated[bool, Option("All that is lost or spent comes back at the end")] = False,
) -> StartFight | StartNamedFight:
    """GM: start a fight and roll initiative"""
    fight = StartFight(party_bonus=party_bonus, foe_bonus=foe_bonus, name=name, rolled=rolled)
    fight = replace(fight, fighters=with_, against=against, friendly=friendly)
    return fight if name is None else StartNamedFight(fight=fight)


@slash("fight join")
def join(who: Who = None, against: Annotated[bool, Option("Join the other side from the party")] = False) -> JoinFight:
    """Bring a character into this fight or scene"""
    return JoinFight(who=who, against=against)


@slash("fight leave")
def leave(who: Who = None) -> LeaveFight:
    """Take a character out of their fight, wherever it is, or out of this scene"""
    return LeaveFight(who=who)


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
