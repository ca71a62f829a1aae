"""How declarations and their arithmetic are worded."""

from collections.abc import Iterable

from bot.replies.phrases import plus
from rules.core.game import Combatant
from rules.core.names import counted, listed
from rules.core.view import View
from rules.dnd4e.conditions import STATES, Parts
from rules.systems.skill.state import CheckRoll, Declaration, state

_BRIEF = 60
_IN_THE_OPEN = (*STATES, "effect", "advantage")  # the parts of a foe's roll that the board shows anyway


def hits(count: int) -> str:
    return counted(count, "hit")


def who(combatants: Iterable[Combatant]) -> str:
    return listed(one.name for one in combatants)


def added(parts: Parts) -> str:
    """Write modifiers as they follow a die: ` + 3 STR + 2 item`."""
    return "".join(f"{plus(number)} {name}".rstrip() for name, number in parts)


def rows(parts: Parts) -> str:
    """Write table rows as a sum: `2 base + 1 (d12s)`."""
    (first, number), *rest = parts
    return f"{number} {first}" + "".join(f"{plus(number)} ({name})" for name, number in rest)


def arithmetic(view: View, actor: Combatant, roll: CheckRoll) -> str:
    """Write a d20 roll and its total, hiding a foe's die and modifiers from players."""
    if not view.knows(actor):
        seen = listed(f"{name} ({number:+})" for name, number in roll.parts if name in _IN_THE_OPEN)
        return f"Total {roll.total}" + (f" with {seen}" if seen else "")
    return f"d20: {roll.face}{added(roll.parts)} = {roll.total}" if roll.parts else f"d20: {roll.face}"


def targets(view: View, declaration: Declaration) -> str:
    everyone = view.game.combatants
    return listed(
        ref if isinstance(ref, str) else everyone[ref].name
        for ref in declaration.targets
        if isinstance(ref, str) or (ref in everyone and view.sees(everyone[ref]))
    )


def brief(text: str) -> str:
    return text if len(text) <= _BRIEF else text[: _BRIEF - 1].rstrip() + "…"


def deed(view: View, actor: Combatant, declaration: Declaration) -> str:
    """Sum up one action in a few words: `attack on Imp 1`, `Mend on Bryn`, `leaps the pit`."""
    aim = "" if declaration.kind == "help" and declaration.targets == (actor.id,) else targets(view, declaration)
    if declaration.text:
        return brief(declaration.text) + (f" → {aim}" if aim else "")
    what = "attack" if declaration.kind == "attack" else (view.knows(actor) and declaration.power.name) or "a power"
    return f"{what} on {aim}" if aim else what


def plan(view: View, actor: Combatant, main: Declaration) -> str:
    """Sum up all that they do when their place comes."""
    actions = state(view.game).actions(actor.id) or [main]
    return ", then ".join(deed(view, actor, one) for one in actions if one.power.action != "immediate") or "waits"
