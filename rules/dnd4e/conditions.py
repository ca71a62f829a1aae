"""4e's conditions: reading them from an effect's name, and what they add up to."""

import re

from rules.core.game import Combatant, Condition, Game
from rules.core.names import fold
from rules.dnd4e.attacks import DAMAGE_TYPES, damage_types

ONGOING = "ongoing"
STATES = (
    *("blinded", "dazed", "helpless", "immobilized", "marked", "prone", "restrained"),
    *("screwed", "slowed", "stunned", "unconscious", "weakened"),
)
_SPELLINGS = {"blind": "blinded", "immobilised": "immobilized", "knocked prone": "prone"}
_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_NOTE = re.compile(r"[(\[].*?(?:[)\]]|$)")
# "fire and cold" belongs to the amount before it, and a + before a number is its sign.
_SEPARATOR = re.compile(rf"[,/;&]|\+(?!\s*[0-9])|(?=\+\s*[0-9])|\band\b(?! {_TYPE}\b)")
_SOURCE = re.compile(r"(.*?)(?: (?:by|from) (.+)| (?:until|save ends)\b.*)?")
_TYPED_AMOUNT = rf"(?:[0-9]{{1,6}}|{_TYPE}|damage|and)"
_ONGOING = re.compile(rf"(?:{_TYPED_AMOUNT} )*ongoing(?![a-z]).*")


def _condition(text: str, note: str) -> Condition | None:
    if (kind := _SPELLINGS.get(text, text)) in STATES:
        return Condition(kind)
    if _ONGOING.fullmatch(text):
        amount = re.search("[0-9]+", text)
        return Condition(ONGOING, int(amount[0]) if amount else 0, damage_types((), f"{text} {note}"))
    return None


def read_conditions(name: str) -> tuple[Condition, ...]:
    """The conditions in `dazed/prone` or `marked by Bryn`. Reading stops at any other phrase: `immune to dazed`."""
    text = fold(name)
    found, note = [], " ".join(_NOTE.findall(text))
    for part in _SEPARATOR.split(_NOTE.sub(" ", text)):
        named = _SOURCE.fullmatch(" ".join(part.strip(" .!").split()))
        assert named
        if condition := _condition(named[1], note):
            found.append(condition)
        elif " " in named[1]:
            break
    return tuple(dict.fromkeys(found))


def written(condition: Condition) -> str:
    """A condition in its usual words: `ongoing 5 fire`."""
    return " ".join(filter(None, (condition.kind, str(condition.amount or ""), " and ".join(condition.types))))


def grants_advantage(game: Game, combatant: Combatant) -> bool:
    return game.is_surprised(combatant.side) or bool(combatant.conditions("dazed", "stunned", "blinded"))


def screwed(combatant: Combatant) -> bool:
    """Whether they count as out of the fight for morale."""
    held = combatant.conditions("dazed") and combatant.conditions("immobilized")
    return bool(held or combatant.conditions("screwed", "blinded", "stunned"))
