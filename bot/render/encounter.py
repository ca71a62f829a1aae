"""The GM's rolls around a fight: distance, reaction, morale and surprise."""

from collections.abc import Iterator

from bot.render.phrases import NATURALS, passed, plus, summed, surprise_text
from bot.render.reply import Accent, Button, Line, Pieces, describe
from rules.actions.challenge import FAILURES, NEGOTIATION, StartChallenge
from rules.actions.contact import DISTANCES, DistanceRolled, ReactionRolled
from rules.actions.fight import StartFight
from rules.actions.morale import Morale, MoraleChecked, MoraleDue
from rules.actions.surprise import AID_BONUS, PASSIVE_BASE, Attempt, Check, SurpriseSettled
from rules.core.game import Side, other
from rules.core.view import View


@describe.register
def _distance_rolled(event: DistanceRolled, view: View) -> Pieces:
    yield Line(f"Distance: {event.roll.total} squares", "headline")
    yield Line(f"{event.terrain.title()}, {DISTANCES[event.terrain]}: {event.roll.working}", "dice")


@describe.register
def _reaction_rolled(event: ReactionRolled, view: View) -> Pieces:
    (first, second), attitude = event.faces, event.attitude
    yield Line(f"Reaction: {attitude.text}", "headline")
    yield Line(f"2d6: {first} + {second} = {first + second}", "dice")
    if attitude.successes:
        yield Line(f"A negotiation needs {attitude.successes} successes before {FAILURES} failures.")
        yield Button("Negotiate", StartChallenge(name=NEGOTIATION, successes=attitude.successes), "main")
    else:
        yield Line("There is no talking to them.")
        if view.game.fight is None:
            yield Button("Start the fight", StartFight())


@describe.register
def _morale_due(event: MoraleDue, view: View) -> Pieces:
    yield Line(f"A morale check is due: {', '.join(event.triggers)}.", keep=True)
    yield Button("Morale", Morale(), "main")


@describe.register
def _morale_checked(event: MoraleChecked, view: View) -> Pieces:
    verdict = "Morale holds" if event.holds else "Morale breaks"
    open_book = view.gm or event.open_book
    yield Accent.FOES if event.holds else Accent.PARTY
    if event.face is None:
        yield Line(f"{verdict}: every foe still standing is fearless" if view.gm else verdict, "headline")
        return
    # The die would give the foe's Will away, and the DC who leads.
    yield Line(f"{verdict}: {event.total} against DC {event.dc}" if open_book else verdict, "headline")
    if open_book:
        whose = f" ({event.roller})" if event.roller else ""
        yield Line(f"d20: {event.face} + Will {event.will}{whose} - 10 = {event.total}", "dice")
        yield Line(f"Easy DC at level {event.level}: {event.easy}", "dice")
        yield from (Line(f"{trigger}: {change:+}", "dice") for trigger, change in event.lines)
    else:
        yield Line(f"Total {event.total}", "dice")
    if not event.holds:
        yield Line("They run, surrender, parley, bribe, spend all they have or fall back: the GM chooses.", "hint")
    if event.fearless and not event.holds and view.gm:
        yield Line(f"Fearless, and fighting on: {', '.join(event.fearless)}")
    if event.defaults:
        yield Line("No foe is standing, so this uses level 1 defaults. Set will and level to change them.", "hint")


def _whose(side: Side) -> str:
    return "the party's" if side == "party" else "the foes'"


def _total(check: Check) -> str:
    """What players learn of a foe's roll."""
    return f"a natural {check.face}" if check.face in NATURALS else f"total {check.total}"


def _check(check: Check, knows: bool) -> Iterator[Line]:
    """A roll and its helpers. Players get no foe's die or bonus, nor who rolled for the foes: it may be hidden."""
    name = check.name or check.side.title()
    if knows or check.side == "party":
        aid = f" + {check.aid} aid" if check.aid else ""
        working = f"{check.face}{plus(check.bonus)}{aid} = {check.total}" if aid else summed(check.face, check.bonus)
        yield Line(f"{name}, {check.skill.title()} d20: {working}", "dice")
    else:
        yield Line(f"Foes, {check.skill.title()}: {_total(check)}", "dice")
    for helper in check.helpers:
        if knows or not helper.secret:
            open_book = knows or helper.side == "party"
            roll = f"d20: {summed(helper.face, helper.bonus)}" if open_book else _total(helper)
            yield Line(f"{helper.name} aids, {roll}, {f'so +{AID_BONUS}' if helper.helps else 'no help'}", "dice")


def _attempt(attempt: Attempt, knows: bool) -> Iterator[Line]:
    check, ambush = attempt.check, attempt.check.skill == "stealth"
    ending = "succeeds" if attempt.succeeds else "fails"
    verdict = f"{_whose(check.side).capitalize()} {'ambush' if ambush else 'lookout'} {ending}"
    if knows or check.side == "foes":
        if not ambush:
            against = f"{PASSIVE_BASE} + {_whose(other(check.side))} lowest Stealth"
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
    yield Line(surprise_text(event.surprised), "headline")
    for attempt in event.attempts:
        yield from _attempt(attempt, knows)
    if event.surprised:
        # Unless round 1 is under way, a surprise that the game still holds applies to the next fight.
        when = " of the coming fight" if view.game.surprised == event.surprised and view.game.round != 1 else ""
        both = len(event.surprised) > 1
        cost = f"Round 1{when} is empty." if both else f"They lose round 1{when}, and grant combat advantage in it."
        yield Line(cost, "hint")
    if event.defaults and knows:
        yield Line("A side with no sheets has Stealth +0 and passive Perception 10. Set stealth and passive.", "hint")
    if knows and view.game.fight is None:
        yield Button("Start the fight", StartFight())
