"""How documents of an older format are brought up to date as they are read.

A step works on plain JSON and uses none of today's classes, which will go on changing. This is the only code that
may read rendered lines, because old journal entries kept some facts nowhere else.
"""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Upgrade = Callable[[Json], Json]


def _by_kind(**upgrades: Upgrade) -> Upgrade:
    """One format's step, from a function for each kind of document that changed. A document's key is its kind."""
    return lambda document: {key: upgrades[key](body) if key in upgrades else body for key, body in document.items()}


# Format 1 to 2


def _entry_to_2(entry: Json) -> Json:
    """Add the titles, the mark of an import, each damage record's audience, and the secrecy of its dice."""
    public, sealed = entry.get("public", []), entry.get("sealed", [])
    full = entry.get("full") or public
    entry["titles"] = {"table": _title(public), "revealed": _title(sealed), "gm": _title(full)}
    entry["imported"] = entry["request"].startswith("game.import:")
    # A record does not name its target, so one unseen attack hides all of that attacker's records in the entry.
    unseen = [
        record
        for record in entry.get("feats", [])
        if not 0 < _attacks_by(record["attacker"], public) == _attacks_by(record["attacker"], full)
    ]
    for record in unseen:
        record["audience"] = "gm"
    dice = entry.get("dice", [])
    if unseen and not any(secret for *_, secret in dice):
        entry["dice"] = [[*die, True] for *die, _ in dice]
    return entry


def _title(lines: list[list[str]]) -> str:
    headlines = [text for text, style in lines if style == "headline"]
    return (headlines[0] if headlines else lines[0][0]).rstrip(".") if lines else ""


def _attacks_by(attacker: str, lines: list[list[str]]) -> int:
    """How many of the lines announce an attack by this combatant, in the words of release 0.1.0."""
    openings = (f"{attacker} attacks", f"{attacker} deals")
    return sum(style == "headline" and text.startswith(openings) for text, style in lines)


# UPGRADES[n] turns a document of format n into one of format n + 1.
UPGRADES: dict[int, Upgrade] = {1: _by_kind(entry=_entry_to_2)}
