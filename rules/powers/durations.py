"""Reading how long an effect lasts: `save`, `3 rounds`, `end of Bryn's turn`."""

import re

from rules.core import names
from rules.core.conditions import Duration, Until
from rules.core.limits import within
from rules.core.vocabulary import COUNTS
from rules.errors import RuleError

MAX_ROUNDS = 1000

_SAVE = re.compile(r"save[sd]?(?: ends| against)?(?: both| all)?|saving throw")
_COUNTS = {"a": 1, **COUNTS}
_COUNT = "|".join(("[0-9]{1,9}", *(rf"{word}\b" for word in _COUNTS)))
_ROUNDS = re.compile(rf"(?:for )?({_COUNT})\s*(?:(?:more |full )?rounds?|r|(?<=[0-9]))")
_TURNS = re.compile(rf"(?:for |next |end of )?({_COUNT})\s*(?:more |full )?turns?")
_FIGHT = re.compile(r"(?:end of )?(?:the )?(?:fight|encounter|combat)(?: ends)?")
_TURN = re.compile(r"(?:(start|beginning|end) of )?(?:(.+?)(?:'s|')? )??(?:the )?(?:next )?turn")
_TRAILING = re.compile(r"(?i)(.+?)[\s,;:–-]*\(?\b(save ends(?: both| all)?|until [^()]+|for \w+ (?:round|turn)s?)\)?")
_TARGET, _USER = (None, "their", "its", "his", "her", "target", "the target"), ("my", "your")


def _duration(typed: str) -> Duration | None:
    text = re.sub(r"^(?:until )?(?:the (?=end of|start of|beginning of|sav))?", "", names.fold(typed).strip("()"))
    if text in ("removed", ""):
        return Duration("removed")
    if _SAVE.fullmatch(text):
        return Duration("save")
    if _FIGHT.fullmatch(text):
        return Duration("fight")
    if counted := (turns := _TURNS.fullmatch(text)) or _ROUNDS.fullmatch(text):
        count = within(_COUNTS.get(counted[1]) or int(counted[1]), 1, MAX_ROUNDS, "The number of rounds")
        return Duration("turn") if turns and count == 1 else Duration("round", count)
    if len(text) < 2 * names.MAX_NAME and (turn := _TURN.fullmatch(text)):
        until: Until = "turn" if turn[1] in (None, "end") else "start"
        if turn[2] in (*_TARGET, *_USER):
            return Duration(until, whose="user" if turn[2] in _USER else "target")
        as_typed = re.search(re.escape(turn[2]), names.tidy(typed), re.IGNORECASE)
        return Duration(until, whose="named", name=as_typed[0] if as_typed else turn[2])
    return None


def read_duration(typed: str) -> Duration:
    if (duration := _duration(typed)) is None:
        cure = "Write save, 3 rounds, end of Bryn's turn, start of my turn or fight."
        raise RuleError(f"Cannot read {names.quoted(typed)} as a duration. {cure}")
    return duration


def split_duration(name: str, until: str | None = None) -> tuple[str, Duration | None]:
    """An effect's name and its duration, which people also write into the name: `dazed (save ends)`."""
    if until is not None:
        return name, read_duration(until)
    found = _TRAILING.fullmatch(names.tidy(name)) if len(name) < 3 * names.MAX_NAME else None
    return (found[1], duration) if found and (duration := _duration(found[2])) else (name, None)
