"""House rules. Each system declares its own; a game stores those it has changed, as text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar

from rules.core.game import Game
from rules.core.limits import within
from rules.core.names import choose, fold, quoted, spaced
from rules.errors import RuleError

T = TypeVar("T")
_SWITCHED = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60}
_PART = re.compile(
    r"([0-9]{1,6}(?:\.[0-9]{1,3})?|an?(?= )) ?(w(?:eeks?|ks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?)"
)
_TIME = re.compile(rf"(?:{_PART.pattern},? ?(?:and )?){{1,4}}")
SHORTEST_WAIT, LONGEST_WAIT = 5 * _UNITS["m"], 30 * _UNITS["d"]


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A house rule. `read` parses its stored text, and `write` turns a value back into text."""

    name: str
    default: str
    about: str
    read: Callable[[str], T]
    write: Callable[[T], str] = str
    values: tuple[str, ...] = ()  # to suggest
    closed: bool = False  # it takes only those
    called: str = ""  # its label, if that is not its name with spaces

    @property
    def label(self) -> str:
        """Its name as people read it, which they may also type: `crit multiplier`."""
        return self.called or spaced(self.name)

    def text(self, game: Game) -> str:
        return game.settings.get(self.name, self.default)

    def of(self, game: Game) -> T:
        """The setting's value in this game."""
        value: T = _value(self, self.text(game))
        return value


class SwitchedOff(RuleError):
    """The refusal of something that needs a setting to be on."""

    def __init__(self, text: str, switch: str) -> None:
        super().__init__(text)
        self.switch = switch


@lru_cache(maxsize=256)
def _value(setting: Setting[Any], text: str) -> Any:
    return setting.read(text)


def switch(name: str, default: str, about: str) -> Setting[bool]:
    """A setting that is on or off."""

    def read(text: str) -> bool:
        if fold(text) not in _SWITCHED:
            raise RuleError(f"{spaced(name)} is on or off, not {quoted(text)}.")
        return _SWITCHED[fold(text)]

    return Setting(name, default, about, read, lambda on: "on" if on else "off", ("on", "off"), closed=True)


def choice(name: str, values: tuple[str, ...], about: str) -> Setting[str]:
    """A setting that takes one of `values`. The first is the default."""
    what = f"a value of {spaced(name)}"
    return Setting(name, values[0], about, lambda text: choose(text, values, what), values=values, closed=True)


def number(name: str, default: int, lowest: int, highest: int, about: str) -> Setting[int]:
    """A setting that takes a whole number."""

    def read(text: str) -> int:
        if not (typed := re.fullmatch(r"([+-]?[0-9]{1,9})(?:\+| or more)?", fold(text))):
            raise RuleError(f"{spaced(name)} takes a whole number from {lowest} to {highest}, not {quoted(text)}.")
        return within(int(typed[1]), lowest, highest, spaced(name))

    return Setting(name, str(default), about, read, values=(str(default),))


def duration(name: str, about: str, suggested: tuple[str, ...]) -> Setting[int]:
    """A setting that is a time such as `12h` or `1 day 6 hours`, read as seconds, or `off`, read as 0."""

    def read(text: str) -> int:
        typed = fold(text)
        if typed in ("never", "none", "0") or _SWITCHED.get(typed) is False:
            return 0
        if not _TIME.fullmatch(typed):
            raise RuleError(f"{spaced(name)} is off, or a time such as 90 min, 12h or 2 days, not {quoted(text)}.")
        seconds = sum(
            (1 if count[0] == "a" else float(count)) * _UNITS[unit[0]] for count, unit in _PART.findall(typed)
        )
        if not SHORTEST_WAIT <= seconds <= LONGEST_WAIT:
            raise RuleError(f"{spaced(name)} is from 5 minutes to 30 days, or off, not {quoted(text)}.")
        return round(seconds / 60) * 60

    def write(seconds: int) -> str:
        parts = []
        for unit in "dhm":
            count, seconds = divmod(seconds, _UNITS[unit])
            if count:
                parts.append(f"{count}{unit}")
        return " ".join(parts) or "off"

    return Setting(name, "off", about, read, write, ("off", *suggested))


CARRY_ORDER = switch("carry_order", "on", "whoever was about to act leads the next fight")
FOE_HEALTH = choice("foe_health", ("words", "numbers"), "how players see a foe's health")
ENTERED_DICE = choice("entered_dice", ("everyone", "gm"), "who may enter dice rolled by hand")
TURN_PINGS = switch("turn_pings", "on", "ping a player when their turn comes")
TURN_REMINDER = duration("turn_reminder", "how long a turn waits before its player is reminded", ("12h", "1d"))
TURN_TIMEOUT = duration("turn_timeout", "how long a player's turn waits before it is passed", ("1d", "2d"))
DEATH_SAVES = switch("death_saves", "off", "a downed character rolls a death save each round")
LOOK = choice("look", ("cards", "plain"), "cards, or text alone for screen readers and copying")
CORE_SETTINGS = (CARRY_ORDER, FOE_HEALTH, ENTERED_DICE, TURN_PINGS, TURN_REMINDER, TURN_TIMEOUT, DEATH_SAVES, LOOK)
