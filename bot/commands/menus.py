"""Menus of combatants, for panels and forms, and reading what was chosen in them."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.replies.presenter import presenter
from bot.replies.reply import MOST_OPTIONS, MenuOption
from rules.core import targeting
from rules.core.action import Refs
from rules.core.game import SIDES, Combatant
from rules.core.names import listed
from rules.core.power import Power
from rules.core.view import View
from rules.errors import RuleError

_GROUP = "all:"
_SIDES = {targeting.whole(side): side for side in SIDES}


def combatant_options(view: View, some: Sequence[Combatant], groups: bool = False) -> list[MenuOption]:
    """An option for each, with their health as the viewer may know it. With `groups`, whole groups come first."""
    options = []
    if groups:
        for name, size in Counter(map(_group_of, some)).items():
            if name and size > 1:
                options.append(MenuOption(_label(view, name), _GROUP + name))
    return options + [MenuOption(one.name, str(one.id), presenter(view).health(view, one)) for one in some]


def page_of(options: Sequence[MenuOption], chosen: Collection[str], page: int = 0) -> tuple[MenuOption, ...]:
    """The options that a menu has room for: those chosen, and one page of the rest. The pages go round."""
    rest = [option.value for option in options if option.value not in chosen]
    room = MOST_OPTIONS - (len(options) - len(rest))
    start = page % -(-len(rest) // room) * room if rest and room > 0 else 0
    shown = {*chosen, *rest[start : start + max(room, 0)]}
    return tuple(option._replace(chosen=option.value in chosen) for option in options if option.value in shown)


def named(view: View, values: Sequence[str]) -> Refs | None:
    """What was chosen among `combatant_options`, as ids. A request takes a group as it would take the typed one."""
    chosen = tuple(_ids(view, value) for value in values)
    return chosen[0] if len(chosen) == 1 and isinstance(chosen[0], int) else chosen or None


def _ids(view: View, value: str) -> int | tuple[int, ...]:
    if value.startswith(_GROUP):
        if members := tuple(one.id for one in view.combatants if _GROUP + _group_of(one) == value):
            return members
    elif any(str(one.id) == value for one in view.combatants):
        return int(value)
    raise RuleError("Someone whom you chose has left the game. Choose again.")


def _group_of(one: Combatant) -> str:
    """A side's characters are one group. Foes who have gone over to the party are apart from their kind."""
    if not one.foe:
        return targeting.whole(one.side)
    return one.band


def _label(view: View, group: str) -> str:
    if group not in _SIDES:
        return f"Every {group}"
    side = _SIDES[group]
    if view.game.duel:
        return listed((one.name for one in view.party if one.side == side), most=2)
    return "The whole party"


def with_group(view: View, one: Combatant, either_side: bool = False) -> Refs:
    """A foe's whole group, by default on their own side. Anyone else stands alone."""
    kind = (foe for foe in kind_of(view, one) if either_side or foe.side == one.side)
    return (tuple(foe.id for foe in kind),) if one.foe and one.group else one.id


def kind_of(view: View, one: Combatant) -> list[Combatant]:
    """A foe's whole group, on either side. Anyone else stands alone."""
    return [foe for foe in view.foes if one.foe and one.group and foe.group == one.group] or [one]


def power_value(power: Power) -> str:
    """A power in a menu. A basic attack has no name, and a value cannot be empty."""
    return f"={power.name}"
