"""Any word can be a damage type or a stat, so one that is nearly a known one is asked about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from rules.core import names
from rules.core.action import Action, Choice, Question
from rules.core.conditions import Condition
from rules.core.damage import DAMAGE_TYPES, Damage
from rules.core.play import Play
from rules.dnd4e.stats import title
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


def was_kept(play: Play, word: str) -> bool:
    """Whether the caller has answered that this word is the table's own."""
    return f"own {word}" in play.action.agreed


def slip_question(
    play: Play, cause: str, word: str, near: str, typed: str | None, again: Callable[[str], Action]
) -> Question:
    """Offer to mend a word of a `typed` option, or to keep it. `again` is the same action with other text there."""
    spelled = r"[\s:=_+-]+".join(map(re.escape, word.split()))
    mended = re.sub(rf"(?<![^\W\d_]){spelled}(?![^\W\d_])", lambda _: near, names.fold(typed or ""))
    kept = replace(play.action, agreed=(*play.action.agreed, f"own {word}"))
    return Question(
        f"{cause} {names.quoted(word)}. Did you mean {near}? Or keep it as this table's own.",
        [Choice(title(near), again(mended)), Choice(f"Keep {word}", kept)],
    )


def ask_about_slips(play: Play, words: Iterable[str], typed: str | None, again: Callable[[str], Action]) -> None:
    """Ask about any of these words of a `typed` option that is nearly a damage type."""
    for word in words if typed else ():
        if word in DAMAGE_TYPES or word in (known := types_in_use(play)) or was_kept(play, word):
            continue
        if near := names.nearest(word, sorted(known), cutoff=0.75):
            raise slip_question(play, "No damage type is called", word, near, typed, again)
