"""Powers that heal, shield or only leave an effect, and healing surges."""

from dataclasses import dataclass

from rules.core.events import HealthStated, Result
from rules.core.game import Combatant
from rules.core.limits import MAX_POINTS
from rules.core.play import Play
from rules.core.power import MY_SURGE, SURGES, Power
from rules.core.targeting import OFF_THE_BOOKS
from rules.dice import Roll
from rules.errors import RuleError
from rules.powers.act import Act


@dataclass(frozen=True)
class Gain:
    """What one target got. `surge` is the part of `healed` that a surge offered."""

    target: Combatant
    healed: int = 0
    temporary: int = 0
    surge: int | None = None


@dataclass(frozen=True)
class Helped(Result):
    user: Combatant
    power: Power
    roll: Roll | None
    gains: tuple[Gain, ...]


def surges_left(combatant: Combatant) -> int | None:
    """Below 0 once they have spent more than they had. None if the sheet does not count them."""
    total = combatant.sheet.stats.get("surges")
    return None if total is None else total - combatant.surges_spent


def spend_surge(play: Play, combatant: Combatant) -> int:
    """Count a surge as spent, and return what it restores. Healing them is left to the caller."""
    one = play.latest(combatant)
    play.update(one, surges_spent=one.surges_spent + 1)
    return play.system.surge(one)


def cannot_heal(dead: Combatant) -> RuleError:
    """The refusal for healing the dead."""
    return RuleError(f"{dead.name} is dead. Only the GM can revive them.")


def check_amount(play: Play, power: Power) -> None:
    """Refuse a power that lacks an amount."""
    if play.system.lacks_amount(power):
        raise RuleError(f"{power.name or 'That'} does not say how much it gives. Give it damage, such as 2d6+2.")


def help_targets(play: Play, act: Act) -> None:
    """Roll the power's dice once, and give each target what they come to."""
    power = act.power
    check_amount(play, power)
    roll = None
    if power.damage and power.deed != "utility" and play.system.rolls_healing:
        roll = power.damage.expression.roll(play.dice_of(act.user), "healing")
    amount = min(max(0, roll.total), MAX_POINTS) if roll else None
    gains = [gain_of(play, power, play.latest(target), amount) for target in act.targets]
    play.tell_of(gains, lambda gain: gain.target, lambda some: Helped(act.user, power, roll, some))
    for gain in gains:
        if gain.target.id != OFF_THE_BOOKS and (power.deed != "utility" or gain.surge is not None):
            play.tell(HealthStated(gain.target))
        if (
            "surge" in power.traits
            and gain.surge is not None
            and (left := surges_left(gain.target)) is not None
            and left < 0
        ):
            play.note(f"{gain.target.name} had no surge left, but spends one anyway.", gain.target, "warning")
        if "surge" in power.traits and gain.surge is None and not gain.target.health.dead:
            play.note(f"{gain.target.name} is unhurt, and spends no surge.", gain.target)
        if gain.surge == 0:
            play.note(f"A surge is a quarter of hp, and gives {gain.target.name} nothing.", gain.target, "warning")
    if MY_SURGE in power.traits and act.user.id != OFF_THE_BOOKS and any(gain.surge is not None for gain in gains):
        _give_up_surge(play, act.user)


def _give_up_surge(play: Play, user: Combatant) -> None:
    spend_surge(play, user)
    left = surges_left(play.latest(user))
    if left is not None and left < 0:
        play.note(f"{user.name} had no surge left, but spends one anyway.", user, "warning")
    else:
        play.note(f"{user.name} spends a surge{'' if left is None else f' ({left} left)'}.", user)


def gain_of(play: Play, power: Power, target: Combatant, amount: int | None) -> Gain:
    """Give one target the power's healing or temporary points. `amount` is what its dice rolled."""
    if target.health.dead:
        return Gain(target)
    unrolled = power.deed != "utility" and not play.system.rolls_healing
    points = play.system.scaled(target, amount or 0) if amount or unrolled else 0
    wasted = power.deed == "heal" and not target.health.lost
    surge = play.system.surge(play.latest(target)) if power.one_of(SURGES) and not wasted else None
    if surge is not None and "surge" in power.traits:
        spend_surge(play, target)
    temporary = points if power.deed == "temp" else 0
    before = target.health
    after = before.healed(play.system.healing(points - temporary, surge or 0)).shielded(temporary)
    return Gain(play.update(target, health=after), before.lost - after.lost, temporary, surge)
