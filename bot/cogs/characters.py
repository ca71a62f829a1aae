"""/char and /power."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.command import Option, slash
from bot.cogs.options import Bonus, Damage, HitPoints, Level, Rename, Stats, Traits
from bot.features.characters import ImportCharacterFile
from bot.render.panels import CharacterForm
from bot.service.context import Upload
from rules.actions.characters import LendCharacter, Member, RemoveCharacter, SetCharacter, ShowCharacter, ToggleAway
from rules.actions.powers import ListPowers, RemovePower, SetPower
from rules.actions.sheets import SheetEdit
from rules.dnd4e.stats import CHARACTER_ROLES

Name = Annotated[str | None, Option("The character; by default yours", suggest.one(suggest.characters))]
PowerOwner = Annotated[str | None, Option("Whose; by default your character's. A GM may name any foe", suggest.owners)]
SavedPower = Annotated[str, Option("The power's name", suggest.one(suggest.powers))]


@slash("char set")
def set_character(
    name: Name = None,
    hp: HitPoints = None,
    damage: Damage = None,
    level: Level = None,
    role: Annotated[str | None, Option("The character's role", choices=CHARACTER_ROLES)] = None,
    stats: Stats = None,
    rename: Rename = None,
    player: Annotated[Member | None, Option("GM only: who plays them")] = None,
) -> SetCharacter:
    """Create or change a character"""
    return SetCharacter(name=name, edit=SheetEdit(hp, damage, level, role, stats=stats), rename=rename, player=player)


@slash("char edit")
def edit_character(name: Name = None) -> CharacterForm:
    """Create or change a character in a form"""
    return CharacterForm(who=name)


@slash("char import")
def import_character(
    file: Annotated[Upload, Option("A .dnd4e file from the Character Builder; up to 5 MB")],
    name: Annotated[
        str | None, Option("The character, if not named as in the file", suggest.one(suggest.characters))
    ] = None,
) -> ImportCharacterFile:
    """Bring in a character from the 4e Character Builder, or update them after a new level"""
    return ImportCharacterFile(file=file, name=name)


@slash("char show")
def show_character(name: Name = None) -> ShowCharacter:
    """See a character's sheet"""
    return ShowCharacter(name=name)


@slash("char away")
def away(name: Name = None) -> ToggleAway:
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


@slash("power set")
def set_power(
    name: SavedPower,
    damage: Annotated[str | None, Option("Its damage or healing, such as d8+2 or 2d6 fire")] = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: PowerOwner = None,
    effect: Annotated[
        str | None, Option("What it leaves on its targets, such as dazed or +2 attack", suggest.one(suggest.effects))
    ] = None,
    until: Annotated[
        str | None, Option("How long: save, end of my turn; by default the fight", suggest.one(suggest.durations))
    ] = None,
) -> SetPower:
    """Save a power. Your first at-will attack is your default"""
    return SetPower(name=name, damage=damage, traits=traits, bonus=bonus, actor=as_, effect=effect, until=until)


@slash("power list")
def list_powers(as_: PowerOwner = None) -> ListPowers:
    """See saved powers, and which are spent"""
    return ListPowers(actor=as_)


@slash("power remove")
def remove_power(name: SavedPower, as_: PowerOwner = None) -> RemovePower:
    """Remove a saved power"""
    return RemovePower(name=name, actor=as_)
