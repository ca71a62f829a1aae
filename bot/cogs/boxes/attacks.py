"""Attacks: the d20, and how the hits were counted."""

from collections.abc import Iterator

from bot.cogs.attacks.replies import attack_headline
from bot.cogs.boxes.board import figure, hits
from bot.replies.phrases import NATURALS, attack_marks, changes, natural, plus, written_stat
from bot.replies.reply import Line, Pieces, describe, portrait, with_dice
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.power import AREAS
from rules.core.targeting import OFF_THE_BOOKS
from rules.core.view import View
from rules.dnd4e.stats import title
from rules.systems.boxes.attack import Attacked
from rules.systems.boxes.hits import UNIT, Term
from rules.systems.boxes.swing import Swing


def _open(view: View, one: Combatant) -> bool:
    """Whether the viewer may see these numbers. Someone who is not in the game has only defaults, which are public."""
    return view.knows(one) or one.id == OFF_THE_BOOKS


def _result(swing: Swing) -> str:
    dealt = hits(swing.counted.halves)
    if swing.hit:
        if swing.aim.power.deed == "no damage":
            return "hit"
        return f"{dealt}, critical" if swing.critical else dealt
    return f"miss, {dealt}" if swing.counted.halves else "miss"


def _d20(view: View, swing: Swing, face: int) -> str:
    aim, total = swing.aim, face + swing.aim.bonus
    remark = ""
    if _open(view, aim.attacker):
        working, remark = f"d20: {face}{plus(aim.own_bonus)}{changes(aim.modifiers)} = {total}", natural(face)
    elif face in NATURALS:
        working = f"A natural {face}"
    else:
        # Its reach is a foe's secret, so the penalty for an area is left unsaid.
        said = [f"{reason} ({change:+})" for reason, change in aim.modifiers if reason not in AREAS]
        working = f"Total {total}{f' with {listed(said)}' if said else ''}"
    defence = written_stat(view, aim.target.sheet, aim.defence) if _open(view, aim.target) else title(aim.defence)
    default = " (default)" if aim.target.id == OFF_THE_BOOKS else ""
    return f"{working} vs {defence}{default}{changes(aim.guard)}{remark}"


def _damage(view: View, swing: Swing) -> Iterator[str]:
    dice, roll = swing.aim.damage, swing.damage
    if dice and roll:
        total, extra = roll.total + dice.extra, changes((("effect", dice.extra),))
        working = roll.working if roll.simple and not extra else f"{roll.working}{extra} = {total}"
        verdict = "over" if total > dice.threshold else "not over"
        threshold = f" {dice.threshold}" if _open(view, swing.aim.attacker) else ""
        yield f"{dice.expression.text}: {working}, {verdict} the threshold{threshold}"


def _term(term: Term) -> str:
    reason = f" ({term.reason})" if term.reason else ""
    return f" {'-' if term.halves < 0 else '+'} {figure(abs(term.halves))}{reason}"


def _count(view: View, swing: Swing) -> Iterator[str]:
    """Show how the hits add up, leaving out for players the terms that would reveal a foe's traits."""
    aim, count = swing.aim, swing.counted
    if not count.dealt:
        return
    knows_attacker, knows_target = _open(view, aim.attacker), _open(view, aim.target)
    terms = list(count.dealt)
    if not knows_attacker:
        critical = [term for term in terms if term.open]
        terms = [Term("", sum(term.halves for term in terms if term not in critical)), *critical]
    terms += count.met if knows_target else ()
    total = max(0, sum(term.halves for term in terms))
    text = "".join(map(_term, terms)).removeprefix(" + ") + (f" = {figure(total)}" if terms[1:] else "")
    if count.halved and (knows_target or "insubstantial" not in count.halved):
        text += f", halved for {listed(count.halved)}: {figure(count.halves)}"
    elif total != count.halves:
        text += f", but {aim.target.name} takes {figure(count.halves)}"
    elif not knows_attacker and not terms[1:]:
        return  # the headline has said it all
    yield f"Hits: {text}"


def _working(view: View, swing: Swing) -> list[str]:
    d20 = "No roll" if swing.face is None else _d20(view, swing, swing.face)
    return [d20, *_damage(view, swing), *_count(view, swing)]


@describe.register
def _attacked(event: Attacked, view: View) -> Pieces:
    swings = event.swings
    results = "; ".join(f"{swing.aim.target.name}: {_result(swing)}" for swing in swings)
    outcome = f"{' ' if swings[0].aim.target.name else ''}{results}"
    hits_any, critical = any(swing.hit for swing in swings), any(swing.hit and swing.critical for swing in swings)
    accent, symbol = attack_marks(event.attacker, event.volley, hits_any, critical)
    yield accent
    halves = sum(swing.counted.halves for swing in swings)
    result = _result(swings[0]) if halves and not swings[1:] else ""
    if event.brief:
        working = [text for swing in swings for text in _working(view, swing)]
        yield with_dice(f"{event.attacker.name} →{outcome}", ". ".join(working), symbol, result)
        return
    yield from portrait(view, event.attacker)
    yield attack_headline(view, event.attacker, event.volley, Line(outcome, symbol=symbol, stress=result), halves, UNIT)
    if named := event.power.name if view.knows(event.attacker) else "":
        yield Line(f"{'Opportunity attack with' if event.opportunity else 'With'} {named}", "hint")
    elif event.opportunity:
        yield Line("Opportunity attack", "hint")
    for swing in swings:
        working = _working(view, swing)
        if swings[1:]:
            working[0] = f"{swing.aim.target.name} · {working[0]}"
        yield from (Line(text, "dice") for text in working)
