"""/surprise."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Public, Rolled
from bot.commands.slash import Option, slash
from bot.replies.phrases import NATURALS, passed, plus, summed, surprise_text
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Menu, MenuOption, Message, Piece, Pieces, Reply, describe
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.questions import ask
from rules.actions.fight import StartFight
from rules.actions.surprise import AID_BONUS, PASSIVE_BASE, WHICH, Attempt, Check, Surprise, SurpriseSettled
from rules.core.action import Choice, Question, Request, Right
from rules.core.events import (
    SurpriseStated,
)
from rules.core.game import SIDES, Side, other
from rules.core.view import View, team

_LOOKOUTS = suggest.several(lambda typing: [*SIDES, *suggest.everyone(typing)])
_ROLLS = {
    "Party ambushes": Surprise(ambush="party"),
    "Foes ambush": Surprise(ambush="foes"),
    "Both ambush": Surprise(ambush="both"),
    "Party keeps watch": Surprise(lookout="party"),
    "Foes keep watch": Surprise(lookout="foes"),
}
_ROLL, _SURPRISED = "roll", "surprised"


@dataclass(frozen=True, kw_only=True)
class AskSurprise(ServiceRequest):
    """A panel that asks what to roll for, or who is surprised with no roll."""

    tag = "surprise.ask"
    command = "/surprise"
    right = Right.HOST
    writes = True

    public: bool = False

    async def serve(self, context: RequestContext) -> Reply:
        once = await ask(context, Question("Roll for surprise?", [Choice("Roll", SettleSurprise(public=self.public))]))
        chosen = context.invocation.typed(_ROLL)
        rolls = tuple(MenuOption(label, label, chosen=label == _chosen_roll(context)) for label in _ROLLS)
        sides = tuple(MenuOption(f"{which.title()} surprised", which) for which in WHICH)
        pieces: tuple[Piece, ...] = (
            Line("Who might catch the other side unaware?", "headline"),
            Menu(_ROLL, "What happens", rolls, self),
            Menu(_SURPRISED, "Or say who is surprised", sides, SettleSurprise(public=self.public, roll=False)),
            *once.private.buttons,  # as an answer, so that a second tap does not roll again
        )
        return Reply(private=Message.of(pieces), panel="redrawn" if chosen else "")


@dataclass(frozen=True, kw_only=True)
class SettleSurprise(Submit):
    """That panel's Roll, or a choice in its menu of results."""

    tag = "surprise.settle"
    command = "/surprise"
    right = Right.HOST

    public: bool = False
    roll: bool = True

    def request(self, context: RequestContext) -> Request:
        if self.roll:
            return replace(_ROLLS[_chosen_roll(context)], public=self.public)
        return Surprise(surprised=context.invocation.typed(_SURPRISED), public=self.public)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        reply.panel = "closed"


def _chosen_roll(context: RequestContext) -> str:
    chosen = context.invocation.typed(_ROLL)
    return chosen if chosen in _ROLLS else next(iter(_ROLLS))


@slash("surprise")
def surprise(
    ambush: Annotated[str | None, Option("Who sneaks up or lies in wait", choices=(*SIDES, "both"))] = None,
    lookout: Annotated[str | None, Option("Who keeps watch: a name, or party or foes", _LOOKOUTS)] = None,
    aid: Annotated[str | None, Option("Who helps, four a side at most", suggest.several(suggest.everyone))] = None,
    surprised: Annotated[str | None, Option("Say who is surprised, with no roll", choices=tuple(WHICH))] = None,
    stealth: Annotated[int | None, Option("The sneaking side's lowest Stealth; by default from their sheets")] = None,
    passive: Annotated[int | None, Option("The other side's passive Perception; by default from their sheets")] = None,
    public: Public = False,
    rolled: Rolled = None,
) -> Request:
    """GM: who is surprised? Alone, it asks with menus"""
    asked = Surprise(
        ambush=ambush,
        lookout=lookout,
        aid=aid,
        surprised=surprised,
        stealth=stealth,
        passive=passive,
        public=public,
        rolled=rolled,
    )
    return AskSurprise(public=public) if asked == Surprise(public=public) else asked


@describe.register
def _surprise_stated(event: SurpriseStated, view: View) -> Pieces:
    cost = "round 1 is empty" if len(event.surprised) > 1 else "round 1 is lost to them"
    yield Line(surprise_text(view, event.surprised) + (f", so {cost}." if event.surprised else " after all."))


def _whose(view: View, side: Side) -> str:
    if name := team(view.game, side):
        return f"{name}'s"
    return "the party's" if side == "party" else "the foes'"


def _total(check: Check) -> str:
    """What players learn of a foe's roll."""
    return f"a natural {check.face}" if check.face in NATURALS else f"total {check.total}"


def _check(check: Check, knows: bool) -> Iterator[Line]:
    """A roll and its helpers. Players get no foe's die or bonus, nor who rolled for the foes: it may be hidden."""
    name = check.name or check.side.title()
    if knows or not check.foes:
        aid = f" + {check.aid} aid" if check.aid else ""
        working = f"{check.face}{plus(check.bonus)}{aid} = {check.total}" if aid else summed(check.face, check.bonus)
        yield Line(f"{name}, {check.skill.title()} d20: {working}", "dice")
    else:
        yield Line(f"{check.side.title()}, {check.skill.title()}: {_total(check)}", "dice")
    for helper in check.helpers:
        if knows or not helper.secret:
            open_book = knows or not helper.foes
            roll = f"d20: {summed(helper.face, helper.bonus)}" if open_book else _total(helper)
            yield Line(f"{helper.name} aids, {roll}, {f'so +{AID_BONUS}' if helper.helps else 'no help'}", "dice")


def _attempt(view: View, attempt: Attempt, knows: bool) -> Iterator[Line]:
    check, ambush = attempt.check, attempt.check.skill == "stealth"
    ending = "succeeds" if attempt.succeeds else "fails"
    whose = _whose(view, check.side)
    verdict = f"{whose[0].upper()}{whose[1:]} {'ambush' if ambush else 'lookout'} {ending}"
    if knows or attempt.open_target:
        if not ambush:
            against = f"{PASSIVE_BASE} + {_whose(view, other(check.side))} lowest Stealth"
        else:
            against = "the lookout" if attempt.needed > attempt.passive else "passive Perception"
        shown = check.total if knows or check.face not in NATURALS else _total(check)
        verdict += f": {shown} against {attempt.needed} ({against})"
    yield Line(verdict, symbol=passed(attempt.succeeds))
    yield from _check(check, knows)
    if attempt.lookout:
        yield from _check(attempt.lookout, knows)


@describe.register
def _surprise_settled(event: SurpriseSettled, view: View) -> Pieces:
    knows = view.gm or event.open_book
    yield Line(surprise_text(view, event.surprised), "headline")
    for attempt in event.attempts:
        yield from _attempt(view, attempt, knows)
    if event.surprised:
        # Unless round 1 is under way, a surprise that the game still holds applies to the next fight.
        when = " of the coming fight" if view.game.surprised == event.surprised and view.game.round != 1 else ""
        both = len(event.surprised) > 1
        exposed = ", and grant combat advantage in it" if presenter(view).rolls_to_hit else ""
        cost = f"Round 1{when} is empty." if both else f"They lose round 1{when}{exposed}."
        yield Line(cost, "hint")
    if event.defaults and knows:
        yield Line("A side with no sheets has Stealth +0 and passive Perception 10. Set stealth and passive.", "hint")
    if knows and view.game.fight is None:
        yield Button("Start the fight", StartFight())
