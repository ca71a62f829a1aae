"""The Attack and Aim buttons, for the systems to offer."""

from collections.abc import Iterator

from bot.cogs.attacks.panel import Aim
from bot.replies.reply import Button
from rules.core.action import Attack
from rules.core.game import Combatant
from rules.core.power import Power
from rules.core.view import View
from rules.powers.aiming import likely
from rules.systems import SYSTEMS


def attack_button(view: View, up: Combatant, label: str = "Attack", agreed: tuple[str, ...] = ()) -> Button:
    """The button for their usual attack. It names the target, if that is clear, and a power that is no secret."""
    default = up.sheet.default_power if view.knows(up) else Power()
    some = likely(view, up, default)
    power, target = default.name, some[0].name if len(some) == 1 else ""
    about = f"{power} at {target}" if power and target else power or target
    return Button(label, Attack(actor=up.id, agreed=agreed), "main", about=about)


def aim_button(view: View, up: Combatant) -> Iterator[Button]:
    """Yield Aim if there is a target or power to choose, and always for a foe, to hide how many powers it has."""
    common = SYSTEMS[view.game.system].common_powers
    if len(view.enemies(up)) > 1 or up.foe or common or up.sheet.powers not in ((), (up.sheet.default_power,)):
        yield Button("Aim", Aim(actor=up.id))


def help_button(up: Combatant) -> Iterator[Button]:
    """Yield Aim for a character with nobody left to attack, if they can still heal or shield."""
    if not up.foe and not all(power.attacks for power in up.sheet.powers):
        yield Button("Aim", Aim(actor=up.id))
