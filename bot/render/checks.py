"""Checks, and the card of a group check."""

from collections.abc import Iterator, Sequence

from bot.render.phrases import passed, plus
from bot.render.reply import Button, CardMark, Line, Message, Pieces, describe
from rules.actions.checks import (
    Checked,
    CheckRoll,
    CloseCheck,
    GroupCheckShown,
    RollMine,
    RollRest,
    rolls_on,
    waiting_on,
)
from rules.core.game import Game
from rules.core.names import listed
from rules.core.view import View
from rules.dnd4e.stats import title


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


def check_cards(view: View, undone: Game) -> Iterator[Message]:
    """The group check's cards that an undo has changed, as they now stand."""
    was, now = undone.group_check, view.game.group_check
    if was and (now is None or now.id != was.id):
        yield Message(card=CardMark(was.id, "closed"))
    if now and now != was:
        yield Message.of(describe(GroupCheckShown(now, "changed"), view))
