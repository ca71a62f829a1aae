"""The game's system and its house rules."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.core.action import Action, Record, Right
from rules.core.events import Audience, Event, Note
from rules.core.game import Game
from rules.core.names import choose, fold, listed, spelled
from rules.core.play import Play
from rules.core.wounds import refit
from rules.errors import RuleError
from rules.powers.system import System
from rules.systems import SYSTEMS, system_of


@dataclass(frozen=True)
class GameStarted(Event):
    chosen: bool  # whether the system was named


@dataclass(frozen=True)
class SettingsListed(Event):
    names: tuple[str, ...]


@dataclass(frozen=True)
class RulesAdopted(Event):
    pass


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
            if play.game.elsewhere.foes:
                raise RuleError("The system cannot change while another scene has foes or a fight. End those first.")
            old, new = play.system.glossary.settings, system.glossary.settings
            # A name that means something else in the new system goes back to its default.
            settings = {name: value for name, value in play.game.settings.items() if old[name] is new[name]}
            old_system, play.system = play.system, system
            play.change(system=system.name, state=None, settings=settings)
            _convert_health(play, old_system)

    def consumes(self, game: Game, system: System) -> object:
        return game.fights


def _convert_health(play: Play, old_system: System) -> None:
    unmeasured, endless = [], []
    for one in (*play.game.characters, *play.game.foes):
        before, after = one.health, refit(play, one).health
        if before.lost and None in (before.maximum, after.maximum) and not (after.lost or after.dead or one.foe):
            unmeasured.append(one.name)
        if before.maximum is not None and after.maximum is None:
            endless.append(one)
    for some in ([one for one in endless if one.foe == foes] for foes in (False, True)):
        if some:
            cure = "Edit on a sheet gives them some."
            play.note(f"With no hit points, {listed(one.name for one in some)} cannot go down here. {cure}", some[0])
    if unmeasured:
        wounds = f"The wounds of {listed(unmeasured)} cannot be converted without hit points"
        play.say(f"{wounds}. They are kept for a return to {old_system.title}, until an extended rest.")


@dataclass(frozen=True, kw_only=True)
class ChangeSetting(Action):
    """Change a house rule. With no value, show it; with no name, show them all."""

    tag = "game.settings"
    command = "/game settings"

    name: str | None = None
    value: str | None = None

    def run(self, play: Play) -> None:
        known, own = play.system.glossary.settings, play.system.own_settings
        offered = [one.label for one in own.values()]
        name = None if self.name is None else choose(self.name, list(known), "a setting", offered)
        if self.value is None:
            play.record = Record.READ
            play.tell(SettingsListed((name,) if name else tuple(own)), Audience.CALLER)
        elif name is None:
            raise RuleError("Say which setting with name. /game settings alone lists them.")
        else:
            Right.GM.check(play.caller, "/game settings with a value")
            setting, was = known[name], known[name].text(play.game)
            play.change(settings=settings_with(play.game, {name: self.value}))
            play.say(f"{setting.label} is now {setting.text(play.game)} (it was {was}): {setting.about}.")
        if name and name not in own:
            idle = Note(f"In {play.system.title}, {known[name].label} does nothing.", "hint")
            play.tell(idle, Audience.CALLER if self.value is None else Audience.TABLE)


@dataclass(frozen=True, kw_only=True)
class TurnOn(Action):
    """The button beside something that needs a setting to be on."""

    tag = "game.switch"
    command = "/game settings"
    right = Right.GM

    name: str

    def run(self, play: Play) -> None:
        ChangeSetting(name=self.name, value="on").run(play)

    def consumes(self, game: Game, system: System) -> object:
        return game.settings.get(spelled(self.name, game.settings) or "")


@dataclass(frozen=True, kw_only=True)
class AdoptRules(Action):
    """Change several settings as one step, and tell the table the rules that they come to."""

    tag = "rules.adopt"
    command = "/rules table"
    right = Right.GM

    settings: Mapping[str, str]

    def run(self, play: Play) -> None:
        play.change(settings=settings_with(play.game, self.settings))
        play.tell(RulesAdopted())


def settings_with(game: Game, typed: Mapping[str, str]) -> dict[str, str]:
    """The game's settings with these changes checked. Only those that differ from their default are kept."""
    settings = dict(game.settings)
    for name, text in typed.items():
        setting = system_of(game).glossary.settings[name]
        settings[name] = setting.default if fold(text) == "default" else setting.write(setting.read(text))
        if settings[name] == setting.default:
            del settings[name]
    return settings
