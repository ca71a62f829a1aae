"""How declarations and their arithmetic are worded."""

from collections.abc import Iterable

from bot.render.phrases import plus
from rules.core.game import Combatant
from rules.core.names import counted, listed
from rules.core.view import View
from rules.dnd4e.conditions import Parts
from rules.systems.skill.state import CheckRoll, Declaration

_BRIEF = 60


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
    """Write a d20 roll and its total, hiding a foe's modifiers from players."""
    if not view.knows(actor):
        return f"d20: {roll.face}, total {roll.total}"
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


def deed(view: View, declaration: Declaration) -> str:
    """Sum up a declaration in a few words: `attack on Imp 1`, `leaps the pit`."""
    aim = targets(view, declaration)
    if not declaration.text:
        return f"attack on {aim}" if aim else "attack"
    return brief(declaration.text) + (f" → {aim}" if aim else "")
