"""What powers do in every system: help, effects, mobs, surges and death saves."""

from collections.abc import Iterator, Sequence

from bot.render.folding import Volley
from bot.render.phrases import duration, plus
from bot.render.presenter import presenter
from bot.render.reply import Accent, Button, Folded, Line, Pieces, Symbol, describe
from rules.actions.hp import SpendSurges, SurgesOffered
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.power import Power
from rules.core.view import View
from rules.dnd4e.conditions import Parts
from rules.powers.effects import EffectAdded, EffectsOverlap
from rules.powers.helping import Gain, Helped, surges_left
from rules.powers.recurring import DEATH_SAVE_ON, FAILURES_TO_DIE, DeathSaved
from rules.powers.using import MobAttacked

_MOST_OFFERED = 10  # characters, with two buttons each


def changes(parts: Parts) -> str:
    """Changes as they follow a number: ` - 2 (marked) + 2 (advantage)`."""
    return "".join(f"{plus(change)} ({reason})" for reason, change in parts if change)


def several(combatants: Sequence[Combatant]) -> str:
    """A few by name, and more by their number: `8 Goblins`, `5 foes`."""
    if len(combatants) < 3 or not combatants[0].foe:
        return listed(one.name for one in combatants)
    groups = {one.group for one in combatants}
    return f"{len(combatants)} {_plural(groups.pop()) if len(groups) == 1 else 'foes'}"


def _plural(name: str) -> str:
    if name.lower().endswith(("elf", "wolf", "dwarf", "thief")):
        return f"{name[:-1]}ves"
    return name if name.endswith("s") else f"{name}es" if name.endswith(("x", "ch", "sh")) else f"{name}s"


def attack_headline(
    view: View, attacker: Combatant, power: Power, outcome: str, points: int, unit: str, symbol: Symbol | None
) -> Line | Folded:
    """`outcome` follows the word attacks: ` Imp 1: 35 damage`."""
    line = Line(f"{attacker.name} attacks{outcome}", "headline", symbol=symbol)
    if power.number("attacks") < 2:
        return line
    part = Line(outcome.removeprefix(":").strip(), symbol=symbol)
    return Folded(line, Volley(attacker.name, part, points, unit, presenter(view)))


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
            yield f"{event.power.damage}: {roll.working}" + ("" if roll.simple else f" = {roll.total}")
    for gain in event.gains:
        if gain.surge is not None and view.knows(gain.target):
            whose = f"{gain.target.name}'s surge" if event.gains[1:] else "a surge"
            left = surges_left(gain.target)
            worth = presenter(view).quantity(gain.surge, gain.target.health.unit)
            yield f"{whose} of {worth}" + ("" if left is None else f" ({max(left, 0)} left)")
    full = [gain.target for gain in event.gains if view.knows(gain.target) and not gain.target.health.lost]
    if full and event.power.deed == "heal":
        yield "up to full health" + (f" for {listed(one.name for one in full)}" if event.gains[1:] else "")


@describe.register
def _helped(event: Helped, view: View) -> Pieces:
    user, power, gains = event.user, event.power, event.gains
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
        total = f": {amounts[0]}{' each' if gains[1:] else ''}" if len(set(amounts)) == 1 and amounts[0] else ""
        if others:
            deed = f"{verb} {whom}{total}"
        elif power.deed == "heal":
            deed = f"regains {amounts[0]}" if amounts[0] else "recovers"
        else:
            deed = f"gains {amounts[0]}" if amounts[0] else "is shielded"
        yield Accent.HEALING
        yield Line(f"{user.name} {deed}", "headline", symbol="healing")
    if working := ", ".join(filter(None, (name, *_working(event, view)))):
        yield Line(working[0].upper() + working[1:] if not event.roll and not name else working, "dice")
    if "extra action" in power.traits and not presenter(view).declares_ahead:
        yield Line(f"{whom} may take one more action.", "status")


@describe.register
def _effect_added(event: EffectAdded, view: View) -> Pieces:
    whom = listed(one.name for one in event.combatants)
    yield Line(f"{whom}: {event.effect.name} ({duration(view, event.effect)})", section="consequences")


@describe.register
def _effects_overlap(event: EffectsOverlap, view: View) -> Pieces:
    earlier = listed(f"{effect.name} ({duration(view, effect)})" for effect in event.effects)
    yield Line(f"{event.combatant.name} also still has {earlier}. They do not add up.", "hint")


@describe.register
def _mob_attacked(event: MobAttacked, view: View) -> Pieces:
    verb = "attack" if event.members[1:] else "attacks"
    yield Accent.FOES if event.members[0].foe else Accent.PARTY
    yield Line(f"{several(event.members)} {verb}: {presenter(view).amount(event.points, event.unit)}", "headline")


@describe.register
def _surges_offered(event: SurgesOffered, view: View) -> Pieces:
    for one in event.characters[:_MOST_OFFERED]:
        yield Button(f"Surge: {one.name}", SpendSurges(who=one.id), "main")
        yield Button(f"Heal up: {one.name}", SpendSurges(who=one.id, until_healed=True))
    if event.characters[_MOST_OFFERED:]:
        yield Line("The others spend a surge with /hp change:surge.", "hint")


@describe.register
def _death_saved(event: DeathSaved, view: View) -> Pieces:
    one, rolled = event.combatant, f"death save (d20: {event.face})"
    if event.face == 20:
        text = f"{one.name} makes a {rolled}, spends a surge and comes round."
    elif event.face >= DEATH_SAVE_ON:
        text = f"{one.name} makes a {rolled}."
    elif not one.health.dead:
        text = f"{one.name} fails a {rolled}: {one.death_saves} of {FAILURES_TO_DIE}."
    else:
        text = f"{one.name} fails a third {rolled}, and dies."
    yield Line(text, "status", keep=True, symbol="down" if one.health.dead else None)
