"""The buttons of a turn, for the systems to offer."""

from collections.abc import Iterator

from bot.cogs.attacks.panel import Aim, MoreMoves, stand_button
from bot.replies.reply import Button
from rules.core.action import Attack
from rules.core.game import Combatant
from rules.core.power import Power
from rules.core.view import View
from rules.powers.aiming import likely

MORE = Button("More", MoreMoves())


def attack_button(view: View, up: Combatant, agreed: tuple[str, ...] = ()) -> Button:
    """The button for their usual attack. It names the target, if that is clear, and a power that is no secret."""
    default = up.sheet.default_power if view.knows(up) else Power()
    some = likely(view, up, default)
    power, target = default.name, some[0].name if len(some) == 1 else ""
    about = f"{power} at {target}" if power and target else power or target
    return Button("Attack", Attack(actor=up.id, agreed=agreed), "main", about=about)


def usual_moves(up: Combatant, *moves: Button) -> Iterator[Button]:
    """Only the first stays under a reply. Whoever is prone usually stands up before anything else."""
    first, *rest = *stand_button(up), *moves
    yield first._replace(tone="main")
    yield from (button._replace(tone="plain", tucked="board") for button in rest)


def aim_button(up: Combatant, attacks: bool = True) -> Button:
    """Aim, or More for someone who `attacks` nobody and has nothing else to aim."""
    helps = not (up.foe or all(power.attacks for power in up.sheet.powers))
    return Button("Aim", Aim(actor=up.id)) if attacks or helps else MORE
