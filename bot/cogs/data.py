"""Exporting, importing and deleting a game."""

from typing import Annotated

from bot.cogs.command import Option, slash
from bot.features.data import DeleteGame, ExportGame, ImportFile
from bot.service.invocation import Upload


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
