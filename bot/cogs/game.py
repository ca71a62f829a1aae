"""/game and /help."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.command import Option, slash
from bot.features.data import DeleteGame, ExportGame, ImportFile
from bot.features.gms import ChangeGms
from bot.features.help import Help, topics_for
from bot.features.links import Channel, LinkGame, UnlinkGame
from bot.service.context import Upload
from bot.store.records import Gm
from rules.actions.game import ChangeSetting, StartGame
from rules.systems import SETTINGS, SYSTEMS


@slash("game start")
def start(system: Annotated[str | None, Option("Which rules to play", choices=tuple(SYSTEMS))] = None) -> StartGame:
    """Become this channel's GM, or switch its system between fights"""
    return StartGame(playing=system)


@slash("game settings")
def settings(
    name: Annotated[str | None, Option("The setting", suggest.one(suggest.fixed(*SETTINGS)))] = None,
    value: Annotated[str | None, Option("GM only: its new value", suggest.one(suggest.setting_values))] = None,
) -> ChangeSetting:
    """See or change the house rules"""
    return ChangeSetting(name=name, value=value)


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


def _topics(typing: suggest.Typing) -> list[str]:
    return topics_for(typing.context.game.system)


@slash("help", in_dms=True)
def help_(topic: Annotated[str | None, Option("What about", suggest.one(_topics))] = None) -> Help:
    """How to play, by topic"""
    return Help(topic=topic)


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
