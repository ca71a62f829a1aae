"""The registry of combat systems."""

from typing import Any

from rules.core.game import Game
from rules.core.names import did_you_mean, listed, quoted
from rules.core.settings import SHARED, Setting
from rules.core.system import System
from rules.errors import RuleError
from rules.systems.boxes.system import Boxes
from rules.systems.skill.system import SkillCombat
from rules.systems.strikes.system import Strikes

_REGISTERED: list[System] = [
    Strikes(),
    Boxes(),
    SkillCombat(),
]

SYSTEMS = {system.name: system for system in _REGISTERED}
SETTINGS: dict[str, Setting[Any]] = {
    setting.name: setting for group in (SHARED, *(s.settings for s in _REGISTERED)) for setting in group
}


def system_of(game: Game) -> System:
    """A program may build a game by hand, and a misspelled house rule must not pass for the default."""
    if game.system not in SYSTEMS:
        raise RuleError(f"{quoted(str(game.system))} is not a system. Choose from {listed(SYSTEMS, 'or')}.")
    for name, value in game.settings.items():
        if name not in SETTINGS:
            raise RuleError(f"{quoted(str(name))} is not a setting. {did_you_mean(str(name), SETTINGS)}".strip())
        if not isinstance(value, str):
            raise RuleError(f'Give {name} as text, such as "{SETTINGS[name].default}".')
    return SYSTEMS[game.system]
