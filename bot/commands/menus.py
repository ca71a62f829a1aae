"""Menus of combatants, for panels and forms, and reading what was chosen in them."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.replies.presenter import presenter
from bot.replies.reply import MOST_OPTIONS, MenuOption
from rules.core import targeting
from rules.core.action import Refs
from rules.core.game import Combatant
from rules.core.view import View
from rules.errors import RuleError

_GROUP = "all:"
_PARTY = targeting.whole("party")


def combatant_options(view: View, some: Sequence[Combatant], groups: bool = False) -> list[MenuOption]:
    """An option for each, with their health as the viewer may know it. With `groups`, whole groups come first."""
    options = []
    if groups:
        for name, size in Counter(map(_group_of, some)).items():
            if name and size > 1:
                options.append(MenuOption("The whole party" if name == _PARTY else f"Every {name}", _GROUP + name))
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
    return one.group if one.foe else _PARTY


def with_group(view: View, one: Combatant) -> Refs:
    """A foe's whole group. Anyone else stands alone."""
    return (_ids(view, _GROUP + one.group),) if one.foe and one.group else one.id
