"""Any word can be a damage type, so one that is nearly a known type is asked about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from rules.core import names
from rules.core.action import Action, Choice, Question
from rules.core.conditions import Condition
from rules.core.damage import DAMAGE_TYPES, Damage
from rules.core.play import Play
from rules.dnd4e.wards import own_types


def types_in_use(play: Play) -> set[str]:
    """The published types, and those that anyone has a ward for, as far as the caller may know."""
    known = (one for one in play.view.everyone if play.view.knows(one))
    return {*DAMAGE_TYPES, *(kind for one in known for kind in own_types(one))}


def lone_words(damage: Damage | None) -> list[str]:
    """The labels that are one word, and so most likely meant as a type."""
    labels = (damage.label, *(part.label for part in damage.parts)) if damage else ()
    return [word for label in labels if (word := names.fold(label).removesuffix(" damage")).isalpha()]


def types_of(conditions: Iterable[Condition]) -> list[str]:
    return [kind for one in conditions for kind in one.types]


def ask_about_slips(play: Play, words: Iterable[str], typed: str | None, again: Callable[[str], Action]) -> None:
    """Ask about any of these words of a `typed` option. `again` is the same action with other text there."""
    for word in words if typed else ():
        if word in DAMAGE_TYPES or word in (known := types_in_use(play)) or f"own {word}" in play.action.agreed:
            continue
        if near := names.nearest(word, sorted(known), cutoff=0.75):
            pattern = rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])"
            kept = replace(play.action, agreed=(*play.action.agreed, f"own {word}"))
            raise Question(
                f"No damage type is called {names.quoted(word)}. Did you mean {near}? Or keep it as this table's own.",
                [
                    Choice(near.title(), again(re.sub(pattern, near, names.fold(typed or "")))),
                    Choice(f"Keep {word}", kept),
                ],
            )
