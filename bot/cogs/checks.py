"""/check, and the card of a group check."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Bonus, Rolled, Show
from bot.commands.slash import Option, slash
from bot.replies.phrases import passed, plus
from bot.replies.reply import CHANGED_CARDS, Button, CardMark, Line, Message, Pieces, describe
from rules.actions.checks import (
    Check,
    Checked,
    CheckRoll,
    CloseCheck,
    GroupCheckShown,
    RollMine,
    RollRest,
    rolls_on,
    waiting_on,
)
from rules.core import names, targeting
from rules.core.game import SIDES, Game
from rules.core.names import listed
from rules.core.view import View
from rules.dnd4e.skills import CHECKS, checks_of
from rules.dnd4e.stats import title
from rules.systems import SYSTEMS


def _skills(typing: suggest.Typing) -> list[str]:
    """The numbers on the roller's own sheet come first."""
    context, named = typing.context, str(typing.options.get("as") or "")
    theirs = [one for one in context.view.everyone if context.caller.controls(one)]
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


def _named(skill: str, dc: int | None) -> str:
    return title(skill) if dc is None else f"{title(skill)} against DC {dc}"


def _rows(view: View, rolls: Sequence[CheckRoll], dc: int | None) -> Pieces:
    for roll in rolls:
        dice = f"d20: {roll.face}{plus(roll.modifier)}" if view.knows(roll.roller) else ""
        verdict = "" if dc is None else ", succeeds" if roll.total >= dc else ", fails"
        result, symbol = f"{roll.roller.name}: {roll.total}", None if dc is None else passed(roll.total >= dc)
        yield Line(f"{result}{f' ({dice})' if dice else ''}{verdict}", symbol=symbol, short=result, small=dice)


def _result(view: View, skill: str, dc: int | None, rolls: Sequence[CheckRoll]) -> Pieces:
    """4e: a group succeeds if at least half of it does."""
    symbol = None
    if dc is None:
        totals = [roll.total for roll in rolls]
        outcome = f"highest {max(totals)}, lowest {min(totals)}"
    else:
        count = sum(roll.total >= dc for roll in rolls)
        enough = 2 * count >= len(rolls)
        symbol, outcome = passed(enough), f"the group {'succeeds' if enough else 'fails'}, with {count} of {len(rolls)}"
    yield Line(f"{_named(skill, dc)}: {outcome}", "headline", symbol=symbol)
    yield from _rows(view, rolls, dc)


@describe.register
def _checked(event: Checked, view: View) -> Pieces:
    if len(event.rolls) > 1:
        yield from _result(view, event.skill, event.dc, event.rolls)
        return
    roll, skill = event.rolls[0], title(event.skill)
    if event.dc is None:
        yield Line(f"{roll.roller.name} rolls {roll.total} for {skill}", "headline")
    else:
        verdict = "succeeds" if roll.total >= event.dc else "fails"
        text = f"{roll.roller.name} {verdict} at {skill}: {roll.total} against DC {event.dc}"
        yield Line(text, "headline", symbol=passed(roll.total >= event.dc))
    if view.knows(roll.roller):
        parts = ((roll.modifier - event.bonus, skill), (event.bonus, "bonus"))
        added = "".join(f"{plus(number)} {name}" for number, name in parts if number)
        yield Line(f"d20: {roll.face}{added}{f' = {roll.total}' if added else ''}", "dice")


@describe.register
def _card(event: GroupCheckShown, view: View) -> Pieces:
    check = event.check
    rolls, waiting = rolls_on(view.game, check), [one.name for one in waiting_on(view.game, check)]
    yield CardMark(check.id, event.state)
    if event.state != "closed":
        bonus = f", at {check.bonus:+}" if check.bonus else ""
        so_far = f"{len(rolls)} of {len(rolls) + len(waiting)} rolled"
        yield Line(f"Group check: {_named(check.skill, check.dc)}{bonus} ({so_far})", "headline")
        yield from _rows(view, rolls, check.dc)
        if waiting:
            yield Line(f"Waiting for {listed(waiting)}", keep=True)
        yield Line(f"Tap Roll, or use /check skill:{check.skill} for a bonus or your own die.", "hint")
        yield Button("Roll", RollMine(card=check.id), "main")
        yield Button("Roll the rest", RollRest(card=check.id))
        yield Button("Close", CloseCheck(card=check.id), "danger")
    elif rolls:
        yield from _result(view, check.skill, check.dc, rolls)
        if waiting:
            yield Line(f"Did not roll: {listed(waiting)}")
    else:
        yield Line(f"The {title(check.skill)} check is called off.", "status")


@CHANGED_CARDS.append
def _check_cards(view: View, undone: Game) -> Iterator[Message]:
    """The group check's cards that an undo has changed, as they now stand."""
    was, now = undone.group_check, view.game.group_check
    if was and (now is None or now.id != was.id):
        yield Message(card=CardMark(was.id, "closed"))
    if now and now != was:
        yield Message.of(describe(GroupCheckShown(now, "changed"), view))
