"""What each action came to."""

from collections.abc import Iterator

from bot.cogs.attacks.replies import attack_headline
from bot.cogs.skill.phrases import arithmetic, brief, hits, rows, who
from bot.replies.phrases import attack_marks, changes, passed
from bot.replies.reply import Line, Pieces, describe, portrait, with_dice
from rules.core.names import listed
from rules.core.view import View
from rules.dnd4e.stats import title
from rules.dnd4e.wards import changed
from rules.systems.skill.acting import AttackChecked, Checked, Defended
from rules.systems.skill.dc import CONTEST_BASE, outcome
from rules.systems.skill.hits import HITS, LAST_PRINTED_LEVEL
from rules.systems.skill.resolve import ActionLost


def _against(event: Checked, view: View) -> str:
    dc, stat = event.dc, title(event.dc.stat)
    if dc.secret and not view.gm:
        return "the difficulty table"
    if dc.table:
        return f"DC {dc.table.easy} / {dc.table.moderate} / {dc.table.hard} (level {dc.level})"
    if event.target is None or not view.knows(event.target):
        return f"{CONTEST_BASE} + {stat}" if dc.vs == "contest" else stat + changes(dc.changes)
    if dc.vs == "contest":
        return f"DC {dc.number} ({CONTEST_BASE} + {stat})"
    return f"{stat} {(dc.number or 0) - sum(change for _, change in dc.changes)}{changes(dc.changes)}"


def _check(event: Checked, view: View) -> str:
    return f"{arithmetic(view, event.actor, event.roll)}, against {_against(event, view)}"


def _target(event: Checked) -> str:
    return event.target.name if event.target else event.label


@describe.register
def _checked(event: Checked, view: View) -> Pieces:
    dc, total, name = event.dc, event.roll.total, event.actor.name
    if dc.table:
        result = outcome(total, dc.table)
    else:
        result = (
            f"{total}, for the GM to judge" if dc.number is None else "success" if total >= dc.number else "failure"
        )
    symbol = None if dc.number is None else passed(total >= dc.number)
    yield from portrait(view, event.actor)
    if event.declaration.kind == "defend":
        yield Line(f"{name} defends on {total}: {result}", "headline", symbol=symbol)
    else:
        aim = f" → {_target(event)}" if _target(event) else ""
        yield Line(f"{name}, “{brief(event.declaration.text)}”{aim}: {result}", "headline", symbol=symbol)
    yield Line(_check(event, view), "dice")


@describe.register
def _defended(event: Defended, view: View) -> Pieces:
    """A defence is judged by the attacks that it meets. With none, it is a check only if it was given a `vs`."""
    if not event.attacks and event.declaration.vs:
        yield from _checked(event, view)
        return
    yield from portrait(view, event.actor)
    total, name = event.roll.total, event.actor.name
    failed = listed(f"{one.name}'s {theirs}" for one, theirs in event.attacks if theirs >= total)
    beaten = listed(f"{one.name}'s {theirs}" for one, theirs in event.attacks if theirs < total)
    results = (failed and f"fails against {failed}", beaten and f"{'too late for' if event.late else 'foils'} {beaten}")
    result = ", but ".join(filter(None, results))
    symbol = passed(not (failed or event.late)) if result else None
    yield Line(f"{name} defends on {total}{result and f': {result}'}", "headline", symbol=symbol)
    yield Line(f"{arithmetic(view, event.actor, event.roll)}, to foil any lower attack this round", "dice")


def _result(event: AttackChecked) -> str:
    dealt = "hit" if event.declaration.power.deed == "no damage" else hits(event.hits)
    return {
        "hit": dealt,
        "critical": f"critical, {dealt}",
        "miss": f"miss, but {dealt}" if event.hits else "miss",
        "foiled": "foiled",
        "unjudged": f"{dealt}, if {event.roll.total} is enough",
    }[event.verdict]


def _damage(event: AttackChecked) -> str:
    power, worked = event.declaration.power, event.dealt.table
    total = sum(number for _, number in worked.rows)
    text = rows(worked.rows) + (f" = {total}" if len(worked.rows) > 1 else "")
    text += ", and at least 1" if total < 1 else ""
    text += f", halved to {worked.half}" if event.verdict == "miss" else ""
    text += ", extrapolated" if event.actor.sheet.level > LAST_PRINTED_LEVEL else ""
    return f"{', '.join(filter(None, (power.name, str(power.damage or '')))) or 'Basic attack'}: {text}"


def _lessened(event: AttackChecked, view: View) -> Iterator[str]:
    """What weakness and wards made of the damage. A foe's wards are its secret."""
    dealt = event.dealt
    known = dealt.wards if event.target and view.knows(event.target) else ()
    if known:
        yield f"{dealt.sent}{changes(known)} = {changed(dealt.sent, known)}"
    if dealt.halved_by:
        yield f"{dealt.halved_by.capitalize()}: halved to {dealt.after(known)}"
    if dealt.hits != dealt.after(known) and view.knows(event.actor):
        yield f"But {_target(event)} takes {dealt.hits}"


def _working(event: AttackChecked, view: View) -> Iterator[str]:
    face, table = event.roll.face, event.dc.table
    roll = arithmetic(view, event.actor, event.roll)
    if event.verdict == "foiled":
        yield f"{roll}, under {_target(event)}'s defence of {event.guard}"
        return
    if event.guard is not None:
        roll += f", past {_target(event)}'s defence of {event.guard}"
    always = ""
    if view.knows(event.actor):  # beside a foe's total, its die would give its bonus away
        always = (
            ": a 1 always misses" if face == 1 else ": a 20 always hits" if (face, event.verdict) == (20, "hit") else ""
        )
    graded = f": {outcome(event.roll.total, table)}" if table else ""
    yield f"{roll}, against {_against(event, view)}{always or graded}"
    if event.dealt.sent and view.knows(event.actor):
        yield _damage(event)
    yield from _lessened(event, view)


@describe.register
def _attacked(event: AttackChecked, view: View) -> Pieces:
    actor, result = event.actor, f" {_target(event)}".rstrip() + f": {_result(event)}"
    hit = event.verdict not in ("miss", "foiled")
    accent, symbol = attack_marks(actor, event.volley, hit, event.verdict == "critical")
    yield accent
    yield from portrait(view, actor)
    figure = _result(event) if event.hits and event.verdict != "unjudged" else ""
    if event.declaration.mob:
        line = with_dice(f"{actor.name} attacks{result}", ". ".join(_working(event, view)), symbol, figure)
        yield line._replace(section="result")
    else:
        yield attack_headline(view, actor, event.volley, Line(result, symbol=symbol, stress=figure), event.hits, HITS)
        yield from (Line(text, "dice") for text in _working(event, view))


@describe.register
def _lost(event: ActionLost, view: View) -> Pieces:
    losers = who((event.actor, *event.also))
    verb, loses = ("are", "lose") if event.also else ("is", "loses")
    if event.own:
        yield Line(f"{losers} {verb} {event.why}, and {loses} the action", "headline")
    else:
        whom = event.fallen.name if event.fallen else "the target"
        yield Line(f"{losers} {loses} the action: {whom} is {event.why}", "headline")
