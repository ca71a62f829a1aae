"""Checks from the sheet."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.command import Option, slash
from bot.cogs.options import Bonus, Rolled, Show
from rules.actions.checks import Check
from rules.core import names, targeting
from rules.core.game import SIDES
from rules.dnd4e.skills import CHECKS, checks_of
from rules.systems import SYSTEMS


def _skills(typing: suggest.Typing) -> list[str]:
    """The numbers on the roller's own sheet come first."""
    context, named = typing.context, str(typing.options.get("as") or "")
    theirs = [one for one in context.view.combatants if context.caller.controls(one)]
    rollers = targeting.group(named, theirs) or names.matches(named, theirs) or [one for one in theirs if not one.foe]
    words = SYSTEMS[context.game.system].glossary.stats.words
    return sorted(checks_of(rollers), key=lambda name: name in words and name not in CHECKS)  # AC is seldom rolled


def _rollers(typing: suggest.Typing) -> list[str]:
    sides = [suggest.side_word(side, typing.context.view.combatants) for side in SIDES]
    return [*(sides if typing.context.caller.gm else ()), *suggest.controlled_or_groups(typing)]


SKILLS = suggest.one(_skills)


@slash("check")
def check(
    skill: Annotated[str, Option("A skill, an ability, or any number on the sheet", SKILLS)],
    dc: Annotated[int | None, Option("The total that succeeds")] = None,
    bonus: Bonus = None,
    as_: Annotated[
        str | None, Option("Who checks; by default your character. GM: party asks everyone", suggest.several(_rollers))
    ] = None,
    show: Show = None,
    rolled: Rolled = None,
) -> Check:
    """Roll d20 + a skill from your sheet"""
    return Check(skill=skill, dc=dc, bonus=bonus, actor=as_, show=show or "everyone", rolled=rolled)
