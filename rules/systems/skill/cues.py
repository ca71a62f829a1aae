"""What a trigger waits for, as read from its words when it is declared."""

import re
from typing import Literal

from rules.core.names import fold

# What an enemy does: affect the trigger's holder or an ally, do either from afar, or move.
Occasion = Literal["self", "ally", "shot", "move"]
Cue = Literal["hit", "move", "opening", "any"]
OCCASIONS: dict[Cue, frozenset[Occasion]] = {
    "hit": frozenset({"self"}),
    "move": frozenset({"move"}),
    "opening": frozenset({"move", "shot"}),
    "any": frozenset({"self", "ally", "move"}),
}

_STRUCK = r"hit|attacked|shot(?: at)?|struck|targeted|hurt|damaged|wounded"
_ON_ME = re.compile(rf"\b(?:if|when|whenever) (?:i am |i['’]m |i get )?(?:{_STRUCK})\b|\b(?:hits?|attacks?|at) me\b")
_MOVES = re.compile(r"\b(?:(?:runs?|slips?|gets?) (?:past|by|away)|runs?|flees?|moves?|leaves?|retreats?)\W*$")
_OPENING = re.compile(r"(?:an? )?(?:opportunity attack|attack of opportunity)\W*")
_SEVERAL = re.compile(r"\b(?:or|and)\b")


def cue_of(trigger: str) -> Cue:
    """Only plain wording narrows it. Any other waits for everything, so that no chance is lost."""
    text = fold(trigger)
    if _SEVERAL.search(text):
        return "any"
    if _OPENING.fullmatch(text):
        return "opening"
    on_me, moves = _ON_ME.search(text), _MOVES.search(text)
    return "any" if bool(on_me) == bool(moves) else "hit" if on_me else "move"
