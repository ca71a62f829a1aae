"""What each action came to."""

from bot.render.reply import Line, Pieces, describe
from bot.render.systems.skill.phrases import arithmetic, brief, hits, rows
from rules.core.view import View
from rules.dnd4e.stats import title
from rules.systems.skill.acting import AttackChecked, Checked
from rules.systems.skill.dc import CONTEST_BASE, outcome
from rules.systems.skill.hits import LAST_PRINTED_LEVEL
from rules.systems.skill.resolve import ActionLost


def _against(event: Checked, view: View) -> str:
    dc, stat = event.dc, title(event.dc.stat)
    if dc.table:
        return f"DC {dc.table.easy} / {dc.table.moderate} / {dc.table.hard} (level {dc.level})"
    if event.target is None or not view.knows(event.target):
        return f"{CONTEST_BASE} + {stat}" if dc.vs == "contest" else stat
    return f"DC {dc.number} ({CONTEST_BASE} + {stat})" if dc.vs == "contest" else f"{stat} {dc.number}"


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
    if event.declaration.kind == "defend":
        yield Line(f"{name} defends on {total}: {result}", "headline")
    else:
        aim = f" → {_target(event)}" if _target(event) else ""
        yield Line(f"{name}, “{brief(event.declaration.text)}”{aim}: {result}", "headline")
    yield Line(_check(event, view))


def _result(event: AttackChecked) -> str:
    dealt = hits(event.hits)
    return {
        "hit": dealt,
        "critical": f"critical, {dealt}",
        "miss": f"miss, but {dealt}" if event.hits else "miss",
        "foiled": "foiled",
        "unjudged": f"{dealt}, if {event.roll.total} is enough",
    }[event.verdict]


def _damage(event: AttackChecked) -> str:
    power, worked = event.declaration.power, event.damage
    total = sum(number for _, number in worked.rows)
    text = rows(worked.rows) + (f" = {total}" if len(worked.rows) > 1 else "")
    text += ", and at least 1" if total < 1 else ""
    text += f", halved to {event.hits}" if event.verdict == "miss" else ""
    text += ", extrapolated" if event.actor.sheet.level > LAST_PRINTED_LEVEL else ""
    return f"{', '.join(filter(None, (power.name, power.damage))) or 'Basic attack'}: {text}"


@describe.register
def _attacked(event: AttackChecked, view: View) -> Pieces:
    yield Line(f"{event.actor.name} attacks {_target(event)}".strip() + f": {_result(event)}", "headline")
    if event.verdict == "foiled":
        yield Line(f"{arithmetic(view, event.actor, event.roll)}, under {_target(event)}'s defence of {event.guard}")
        return
    face, table = event.roll.face, event.dc.table
    natural = (
        ": a 1 always misses" if face == 1 else ": a 20 always hits" if (face, event.verdict) == (20, "hit") else ""
    )
    yield Line(_check(event, view) + (natural or (f": {outcome(event.roll.total, table)}" if table else "")))
    if event.hits and view.knows(event.actor):
        yield Line(_damage(event))


@describe.register
def _lost(event: ActionLost, view: View) -> Pieces:
    if event.fallen and event.fallen.id == event.actor.id:
        yield Line(f"{event.actor.name} is {event.why}, and loses the action", "headline")
    else:
        whom = event.fallen.name if event.fallen else "the target"
        yield Line(f"{event.actor.name} loses the action: {whom} is {event.why}", "headline")
