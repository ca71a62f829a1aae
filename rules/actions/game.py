"""The game's system and its house rules."""

from dataclasses import dataclass

from rules.core.action import Action, Record, Right
from rules.core.events import Audience, Event
from rules.core.game import Game
from rules.core.names import choose, fold, listed
from rules.core.play import Play
from rules.core.system import System
from rules.errors import RuleError
from rules.systems import SYSTEMS


@dataclass(frozen=True)
class GameStarted(Event):
    chosen: bool  # whether the system was named


@dataclass(frozen=True)
class SettingsListed(Event):
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class StartGame(Action):
    """Choose the system. Each combatant keeps their sheet and the same fraction of their health."""

    tag = "game.start"
    command = "/game start"
    right = Right.FOUNDER

    playing: str | None = None

    def run(self, play: Play) -> None:
        system = SYSTEMS[choose(self.playing or play.game.system, list(SYSTEMS), "a system")]
        play.tell(GameStarted(chosen=self.playing is not None))
        if system is not play.system:
            if play.game.fight:
                raise RuleError("The system cannot change during a fight. /fight end finishes it.")
            old, new = play.system.glossary.settings, system.glossary.settings
            # A name that means something else in the new system goes back to its default.
            settings = {name: value for name, value in play.game.settings.items() if old[name] is new[name]}
            play.system = system
            play.change(system=system.name, state=None, settings=settings)
            _convert_health(play)

    def consumes(self, game: Game, system: System) -> object:
        return game.fights


def _convert_health(play: Play) -> None:
    mended = []
    for one in play.game.combatants.values():
        full = play.system.full_health(play.game, one)
        play.update(one, health=one.health.scaled_to(full))
        if one.health.lost and None in (one.health.maximum, full.maximum) and not one.foe:
            mended.append(one.name)
    if mended:
        cure = "To keep them: /undo, give hit points with /char set hp, and switch again."
        play.warn(f"With no hit points to measure them by, the wounds of {listed(mended)} are gone. {cure}")


@dataclass(frozen=True, kw_only=True)
class ChangeSetting(Action):
    """Change a house rule. With no value, show it; with no name, show them all."""

    tag = "game.settings"
    command = "/game settings"

    name: str | None = None
    value: str | None = None

    def run(self, play: Play) -> None:
        name = None if self.name is None else choose(self.name, list(play.system.glossary.settings), "a setting")
        if self.value is None:
            play.record = Record.READ
            play.tell(SettingsListed((name,) if name else tuple(play.system.glossary.settings)), Audience.CALLER)
            return
        if name is None:
            raise RuleError("Say which setting with name. /game settings alone lists them.")
        Right.GM.check(play.caller, "/game settings with a value")
        setting = play.system.glossary.settings[name]
        value = setting.default if fold(self.value) == "default" else setting.write(setting.read(self.value))
        play.say(f"{name} is now {value} (it was {setting.text(play.game)}): {setting.about}.")
        others = {key: text for key, text in play.game.settings.items() if key != name}
        play.change(settings=others if value == setting.default else {**others, name: value})
