"""/game, with the welcome and the list of settings."""

from typing import Annotated

from bot.cogs.characters.form import JOIN
from bot.cogs.characters.sheet import MY_CHARACTER
from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes.form import ADD_FOES
from bot.cogs.game.data import DeleteGame, ExportGame, ImportFile
from bot.cogs.game.gms import ChangeGms
from bot.cogs.game.links import Channel, LinkGame, UnlinkGame
from bot.cogs.gm.panel import GM_PANEL
from bot.cogs.rules.comparison import ChangeAndCompare
from bot.commands import suggest
from bot.commands.slash import Option, slash
from bot.replies.phrases import glossary
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Pieces, describe
from bot.service.invocation import Upload
from bot.store.records import Gm
from rules.actions.game import ChangeSetting, GameStarted, SettingsListed, StartGame
from rules.core.action import Request
from rules.core.view import View
from rules.systems import SYSTEMS


@slash("game start")
def start(system: Annotated[str | None, Option("Which rules to play", choices=tuple(SYSTEMS))] = None) -> StartGame:
    """Become this channel's GM, or switch its system between fights"""
    return StartGame(playing=system)


@slash("game settings")
def settings(
    name: Annotated[str | None, Option("The setting", suggest.settings)] = None,
    value: Annotated[str | None, Option("GM only: its new value", suggest.one(suggest.setting_values))] = None,
) -> Request:
    """See or change the house rules"""
    change = ChangeSetting(name=name, value=value)
    return change if value is None else ChangeAndCompare(change=change)


@slash("game gm")
def gm(
    who: Annotated[Gm, Option("A member or a role")],
    remove: Annotated[bool, Option("Remove them instead")] = False,
) -> ChangeGms:
    """GM or Manage Server: add or remove a GM"""
    return ChangeGms(who=who, remove=remove)


@slash("game link")
def link(channel: Annotated[Channel, Option("A channel where the game is played")]) -> LinkGame:
    """GM: play another channel's game here too"""
    return LinkGame(channel=channel)


@slash("game unlink")
def unlink() -> UnlinkGame:
    """GM: stop playing another channel's game here. Nothing is lost"""
    return UnlinkGame()


@slash("game export")
def export() -> ExportGame:
    """GM: get the whole game as a file, to keep or to move"""
    return ExportGame()


@slash("game import")
def import_(file: Annotated[Upload, Option("An export, or a CSV or xlsx roster; up to 5 MB")]) -> ImportFile:
    """GM: load an exported game, or a spreadsheet of foes or characters"""
    return ImportFile(file=file)


@slash("game delete")
def delete() -> DeleteGame:
    """GM: delete everything about this game. It asks first"""
    return DeleteGame()


@describe.register
def _started(event: GameStarted, view: View) -> Pieces:
    system = SYSTEMS[view.game.system]
    yield Line(f"This table plays {system.title}", "headline")
    yield Line("Players: tap Join. GM: add foes, then start the fight.", section="consequences")
    attack = "In the fight, /attack declares" if presenter(view).declares_ahead else "/attack works with nothing set up"
    yield Line(f"{attack}. The rules: /help {system.name}.", "hint")
    yield from (JOIN, MY_CHARACTER, ADD_FOES, START_FIGHT, GM_PANEL)
    if not (event.chosen or view.game.fight):
        others = (other for other in SYSTEMS.values() if other is not system)
        yield from (Button(f"Play {other.title}", StartGame(playing=other.name), aside=True) for other in others)


@describe.register
def _settings_listed(event: SettingsListed, view: View) -> Pieces:
    for name in event.names:
        setting = glossary(view).settings[name]
        changed = f" (default {setting.default})" if name in view.game.settings else ""
        yield Line(f"{setting.label} = {setting.text(view.game)}{changed}: {setting.about}")
