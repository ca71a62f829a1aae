"""/char."""

from typing import Annotated

from bot.cogs.characters.form import CharacterForm
from bot.cogs.characters.importing import ImportCharacterFile
from bot.cogs.characters.sheet import MySheet
from bot.commands import suggest
from bot.commands.options import CharacterRole, Damage, HitPoints, Level, NoteText, Portrait, Rename, Stats
from bot.commands.slash import Option, slash
from bot.service.invocation import Upload
from rules.actions.characters import LendCharacter, Member, RemoveCharacter, SetCharacter, ToggleAway
from rules.actions.sheets import SheetEdit

Name = Annotated[str | None, Option("The character; by default yours", suggest.one(suggest.characters))]


@slash("char set")
def set_character(
    name: Name = None,
    hp: HitPoints = None,
    damage: Damage = None,
    level: Level = None,
    role: CharacterRole = None,
    stats: Stats = None,
    rename: Rename = None,
    player: Annotated[Member | None, Option("GM only: who plays them")] = None,
    portrait: Portrait = None,
    note: NoteText = None,
) -> SetCharacter:
    """Create or change a character"""
    edit = SheetEdit(hp, damage, level, role, stats=stats, portrait=portrait, note=note)
    return SetCharacter(name=name, edit=edit, rename=rename, player=player)


@slash("char edit")
def edit_character(name: Name = None) -> CharacterForm:
    """Create or change a character in a form"""
    return CharacterForm(who=name)


@slash("char import")
def import_character(
    file: Annotated[Upload, Option("A file from /char show, or a .dnd4e from the Character Builder; up to 5 MB")],
    name: Annotated[
        str | None, Option("The character, if not named as in the file", suggest.one(suggest.characters))
    ] = None,
) -> ImportCharacterFile:
    """Bring in a character from another game or the 4e Character Builder, or update them"""
    return ImportCharacterFile(file=file, name=name)


@slash("char show")
def show_character(name: Name = None) -> MySheet:
    """See a character's sheet, and change anything on it by touch"""
    return MySheet(name=name)


@slash("char away")
def away(
    name: Annotated[str | None, Option("The characters; by default yours", suggest.several(suggest.characters))] = None,
) -> ToggleAway:
    """Take a character out of play, or bring them back"""
    return ToggleAway(name=name)


@slash("char lend")
def lend(
    to: Annotated[Member | None, Option("Who plays them for now. Leave it out to end the loan")] = None,
    name: Name = None,
) -> LendCharacter:
    """Let another member play a character for a while, or end the loan"""
    return LendCharacter(to=to, name=name)


@slash("char remove")
def remove_character(name: Annotated[str, Option("The character", suggest.one(suggest.characters))]) -> RemoveCharacter:
    """Remove a character from the game"""
    return RemoveCharacter(name=name)
