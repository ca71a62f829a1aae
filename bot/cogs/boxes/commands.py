"""/position."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.slash import Option, slash
from rules.systems.boxes.position import CHANGES, Position


@slash("position")
def position(
    change: Annotated[str, Option("Your own move, or a push, pull or slide", choices=CHANGES)],
    who: Annotated[
        str | None,
        Option("Who moves or is moved; by default your character", suggest.several(suggest.everyone_or_groups)),
    ] = None,
) -> Position:
    """Hit boxes: move in or out of melee, flank, or force a move"""
    return Position(change=change, who=who)
