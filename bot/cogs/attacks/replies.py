"""What attacks and other powers say in every system."""

from collections.abc import Iterator

from bot.replies.folding import Volley
from bot.replies.phrases import several, worked_out
from bot.replies.presenter import presenter
from bot.replies.reply import Accent, Folded, Line, Pieces, describe, portrait
from rules.core.events import (
    Blow,
    Said,
)
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.view import View
from rules.powers.helping import Gain, Helped, surges_left
from rules.powers.using import MobAttacked


@describe.register
def _blow(event: Blow, view: View) -> Pieces:
    yield from ()


@describe.register
def _said(event: Said, view: View) -> Pieces:
    yield Line(f"{event.speaker}: “{event.text}”", keep=True, section="result")


def attack_headline(view: View, attacker: Combatant, volley: bool, line: Line, points: int, unit: str) -> Line | Folded:
    """The text of `line` follows the word attacks: ` Imp 1: 35 damage`."""
    whole = line._replace(text=f"{attacker.name} attacks{line.text}", style="headline")
    if not volley:
        return whole
    part = line._replace(text=line.text.removeprefix(":").strip())
    return Folded(whole, Volley(attacker.name, part, points, unit, presenter(view)))


def _gained(gain: Gain, view: View) -> str:
    """A foe's surge would tell its hit points, so players get no figure for a foe."""
    if not view.knows(gain.target):
        return ""
    look, unit = presenter(view), gain.target.health.unit
    healed = look.quantity(gain.healed, unit) if gain.surge is not None or not gain.temporary else ""
    temporary = f"{look.quantity(gain.temporary, unit)} (temporary)" if gain.temporary else ""
    return " and ".join(filter(None, (healed, temporary)))


def _working(event: Helped, view: View) -> Iterator[str]:
    if event.roll and event.power.damage:
        roll = event.roll
        if roll.working != str(event.power.damage):
            yield worked_out(str(event.power.damage), roll)
    for gain in event.gains:
        if gain.surge is not None and view.knows(gain.target):
            whose = f"{gain.target.name}'s surge" if event.gains[1:] else "a surge"
            left = surges_left(gain.target) if "surge" in event.power.traits else None
            worth = presenter(view).quantity(gain.surge, gain.target.health.unit)
            yield f"{whose} of {worth}" + ("" if left is None else f" ({max(left, 0)} left)")
    full = [gain.target for gain in event.gains if view.knows(gain.target) and not gain.target.health.lost]
    if full and event.power.deed == "heal":
        yield "up to full health" + (f" for {listed(one.name for one in full)}" if event.gains[1:] else "")


@describe.register
def _helped(event: Helped, view: View) -> Pieces:
    user, power, gains = event.user, event.power, event.gains
    yield from portrait(view, user)
    name = power.name if view.knows(user) else ""
    others = [gain.target.id for gain in gains] != [user.id]
    whom = listed(gain.target.name for gain in gains)
    if power.deed == "utility":
        yield Line(f"{user.name} uses {name or 'a power'}{f' on {whom}' if others else ''}", "headline")
        name = ""
    else:
        amounts = [_gained(gain, view) for gain in gains]
        verb = "heals" if power.deed == "heal" else "shields"
        if len(set(amounts)) > 1:
            whom = listed(f"{gain.target.name} ({amount})" for gain, amount in zip(gains, amounts, strict=True))
        total = f"{amounts[0]}{' each' if gains[1:] else ''}" if len(set(amounts)) == 1 and amounts[0] else ""
        if others:
            deed = f"{verb} {whom}{total and f': {total}'}"
        elif power.deed == "heal":
            deed = f"regains {amounts[0]}" if amounts[0] else "recovers"
        else:
            deed = f"gains {amounts[0]}" if amounts[0] else "is shielded"
        yield Accent.HEALING
        yield Line(f"{user.name} {deed}", "headline", symbol="healing", stress=total if power.deed == "heal" else "")
    if working := ", ".join(filter(None, (name, *_working(event, view)))):
        yield Line(working[0].upper() + working[1:] if not event.roll and not name else working, "dice")
    if "extra action" in power.traits and not presenter(view).declares_ahead:
        yield Line(f"{whom} may take one more action.", "status")


@describe.register
def _mob_attacked(event: MobAttacked, view: View) -> Pieces:
    verb = "attack" if event.members[1:] else "attacks"
    yield Accent.FOES if event.members[0].side == "foes" else Accent.PARTY
    total = presenter(view).amount(event.points, event.unit)
    yield Line(f"{several(event.members)} {verb}: {total}", "headline", stress=total)
