"""Declarations, the order, and the shake-out."""

from collections.abc import Iterator
from itertools import groupby

from bot.render.phrases import plus
from bot.render.presenter import presenter
from bot.render.reply import Button, Line, Pieces, describe
from bot.render.systems.skill.board import in_sight, waiting_lines
from bot.render.systems.skill.phrases import added, brief, deed, hits, targets, who
from rules.core.game import Combatant
from rules.core.names import counted
from rules.core.settings import TURN_PINGS
from rules.core.view import View
from rules.dnd4e.stats import title
from rules.systems.skill.damage import damage
from rules.systems.skill.dc import versus
from rules.systems.skill.declare import Declared, Harmless, MakeAttack
from rules.systems.skill.describing import first_target
from rules.systems.skill.hits import surge_value
from rules.systems.skill.modifier import modifier
from rules.systems.skill.order import RoundRolled
from rules.systems.skill.rounds import RoundStands
from rules.systems.skill.shakeout import ShakenOut, Share
from rules.systems.skill.state import CheckRoll, Declaration, state, unready

_MOST_PINGS = 8
_AGAINST = {"level": "against the difficulty table", "contest": "in a contest"}


def _terms(view: View, actor: Combatant, declaration: Declaration) -> str:
    """How the bot has read a declaration, so that a slip can be put right before the roll."""
    vs, aim, power = versus(declaration), targets(view, declaration), declaration.power
    against = "to foil any lower attack" if declaration.kind == "defend" else _AGAINST.get(vs, f"against {title(vs)}")
    kind = declaration.kind.title() + (f" → {aim}" if aim and declaration.text else "")
    if not view.knows(actor):
        return f"{kind} {against}"
    target = first_target(view.game, declaration)
    parts = modifier(view.game, actor, declaration, target if target and view.sees(target) else None)
    stake = f", for {hits(damage(actor.sheet.level, power).full)}" if declaration.kind == "attack" else ""
    using = f" with {power.name}" if power.name else ""
    return f"{kind}{using}: d20{added(parts)} {against}{stake}"


@describe.register
def _declared(event: Declared, view: View) -> Pieces:
    declaration, several = event.declaration, len(event.actors) > 1
    verb = ("change" if event.changed else "declare") + ("" if several else "s")
    tail = " to" if event.changed else " again" if event.again else ""
    if brief(declaration.text) != declaration.text:
        yield Line(f"{who(event.actors)} {verb}{tail}:", "headline")
        yield Line(declaration.text)
    else:
        yield Line(f"{who(event.actors)} {verb}{tail}: {declaration.text or deed(view, declaration)}", "headline")
    yield Line(_terms(view, event.actors[0], declaration))
    yield from (Line(f"Trigger: {trigger}") for trigger in declaration.triggers)


@describe.register
def _harmless(event: Harmless, view: View) -> Pieces:
    cure = "tap Make it an attack" if event.actor else "declare it again with kind:attack"
    yield Line(f"This deals no damage. For that, {cure}.", "hint")
    if event.actor:
        yield Button("Make it an attack", MakeAttack(actor=event.actor.id))


def _calls(view: View) -> Iterator[Line]:
    """Ping each player who has yet to declare, or just list who is awaited if pings are off or too many."""
    called = {one.player: one for one in reversed(unready(view.game)) if one.player}
    if TURN_PINGS.of(view.game) and 0 < len(called) <= _MOST_PINGS:
        yield from (Line(f"{one.name}, what do you do?", ping=one.player) for one in reversed(called.values()))
    else:
        yield from waiting_lines(view)


@describe.register
def _stands(event: RoundStands, view: View) -> Pieces:
    return (line._replace(section="turn") for line in _standing(event, view))


def _standing(event: RoundStands, view: View) -> Iterator[Line]:
    now = state(view.game)
    if event.opening:
        yield from _calls(view)
        if view.game.round == 1:
            yield Line("Everyone: /declare or /attack. Then the GM presses Roll.", "hint")
    elif now.rolls is None:
        yield from (line._replace(style="hint") for line in waiting_lines(view))
    elif up := in_sight(view, now.pending):
        yield Line(f"{up[0].name} goes next, on {now.rolls[up[0].id].total}.", "hint", keep=True)
    else:
        yield Line(f"Round {view.game.round} is resolved. The GM ends it with /next.", "hint", keep=True)


def _initiative(view: View, one: Combatant, roll: CheckRoll) -> str:
    bonus = plus(roll.initiative) if view.knows(one) else ""
    return f"{one.name} on " + ", then ".join(f"{face + roll.initiative} (d20: {face}{bonus})" for face in roll.ties)


@describe.register
def _rolled(event: RoundRolled, view: View) -> Pieces:
    order = event.order
    yield Line(f"Round {event.round}: {f'{order[0][0].name} goes first' if order else 'nobody acts'}", "headline")
    for place, (one, declaration, roll) in enumerate(order, 1):
        working = f"d20: {roll.face}{added(roll.parts) if view.knows(one) else ''}"
        yield Line(f"{place}. {one.name}, {roll.total} ({working}): {deed(view, declaration)}", "step")
    for total, group in groupby(order, key=lambda rolled: rolled[2].total):
        if len(tied := [_initiative(view, one, roll) for one, _, roll in group]) > 1:
            yield Line(f"Tie on {total}, settled by initiative: {'; '.join(tied)}")
    acting = {one.id for one, _, _ in order}
    if unsure := [one for one in event.unready if one.id in acting]:
        yield Line(f"Not Ready: {who(unsure)}.", "warning", keep=True)
    if silent := [one for one in event.unready if one.id not in acting]:
        yield Line(f"Not Ready, and doing nothing: {who(silent)}.", "warning", keep=True)


def _share(view: View, share: Share) -> Iterator[Line]:
    one, before = share.character, share.hp_before
    now = presenter(view).health(view, one)
    if not share.hits:
        yield Line(f"{one.name} is no worse off: {now}")
        return
    verb, surges = "loses" if share.hits > 0 else "regains", counted(abs(share.surges), "surge")
    working = f"{abs(share.hits)} of {hits(share.maximum)}"
    if before is None:
        yield Line(f"{one.name} {verb} {surges} ({working})")
        return
    change = one.health.lost - before.lost
    yield Line(f"{one.name} {verb} {abs(change)} HP: {now}")
    capped = "" if change == share.surges * surge_value(before) else ", but still standing" if share.hits > 0 else ""
    yield Line(f"{working}: {surges} of {surge_value(before)} HP{', and down' if one.health.down else capped}", "hint")


@describe.register
def _shaken_out(event: ShakenOut, view: View) -> Pieces:
    yield Line("Shake it out", "headline")
    for share in event.shares:
        yield from _share(view, share)
    if any(share.hp_before is None and share.character.health.lost for share in event.shares):
        yield Line("Without hp on the sheet, wounds stay as hits until healed. /char set hp gives real ones.", "hint")
