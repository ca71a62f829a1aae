"""/counter."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Rolled
from bot.commands.slash import Option, slash
from rules.actions.counters import EACH, PARTY, REMOVE, RESETS, Count


def _names(typing: suggest.Typing) -> list[str]:
    """The caller's own counters, the party's, and then everyone else's."""
    view, caller = typing.context.view, typing.context.caller
    own = [counter for one in view.characters if caller.controls(one) for counter in one.counters]
    everyones = [counter for one in view.characters for counter in one.counters]
    return [counter.name for counter in (*own, *view.game.counters, *everyones)]


def _owners(typing: suggest.Typing) -> list[str]:
    groups = [PARTY, EACH] if typing.context.caller.gm else [PARTY]
    return ([] if "," in typing.text else groups) + suggest.characters(typing)


@slash("counter")
def counter(
    name: Annotated[
        str | None, Option("Such as gold or arrows; leave it out to list them", suggest.one(_names), leads=True)
    ] = None,
    change: Annotated[str | None, Option(f"+50, -1, =3, +2d6, or {REMOVE}")] = None,
    who: Annotated[
        str | None, Option("A character, party for a shared one, or each; by default yours", suggest.several(_owners))
    ] = None,
    max: Annotated[int | None, Option("The most it holds; 0 for no limit")] = None,
    reset: Annotated[str | None, Option("The rest that refills it to its max", choices=RESETS)] = None,
    rolled: Rolled = None,
) -> Count:
    """Keep count of gold, XP, arrows or spell slots"""
    return Count(name=name, change=change, who=who, maximum=max, reset=reset, rolled=rolled)
