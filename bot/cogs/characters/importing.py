"""Bringing in a character from a file, and saying what was read and what needs a word from the player."""

from dataclasses import dataclass, replace

from bot.cogs.powers.form import PowerForm
from bot.commands.uploads import read_upload
from bot.files.builder import read_character
from bot.files.character import read_own_file
from bot.replies.phrases import to_hit
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Pieces, Reply, describe
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Upload
from bot.service.playing import play
from rules.actions.importing import BringCharacter, CharacterImported, ImportCharacter, ImportExplained, is_changed
from rules.core.action import Request
from rules.core.game import Combatant
from rules.core.names import counted, exact, listed
from rules.core.power import REACHES, Power
from rules.core.view import View
from rules.dnd4e.stats import ABILITIES, DEFENCES, SKILLS, title

_MOST_BUTTONS = 10


@dataclass(frozen=True, kw_only=True)
class ImportCharacterFile(ServiceRequest):
    """Read an upload, and turn into the import of its character. It is never stored, so it has no tag."""

    command = "/char import"
    slow = True
    heavy = True

    file: Upload
    name: str | None = None

    async def prepared(self) -> Request:
        found = await read_upload(self.file, lambda data: read_own_file(data) or read_character(data))
        return ImportUnseen(action=replace(found, name=self.name or found.name))


@dataclass(frozen=True, kw_only=True)
class ImportUnseen(ServiceRequest):
    """The import, with even a player's options hidden: anyone could open the file from them, and read its notes."""

    command = "/char import"
    writes = True

    action: ImportCharacter | BringCharacter

    async def serve(self, context: RequestContext) -> Reply:
        reply = await play(context, self.action)
        reply.hide_options = True
        return reply


@describe.register
def _imported(event: CharacterImported, view: View) -> Pieces:
    one, sheet = event.character, event.character.sheet
    verb = "Updated" if event.again else "Imported"
    yield Line(f"{verb} {one.name}, level {sheet.level} {sheet.role or ''}".strip(), "headline")
    defences = (f"{title(name)} {sheet.stats[name]}" for name in DEFENCES if name in sheet.stats)
    yield Line(", ".join((f"{sheet.hp} HP", *defences)))
    if sheet.default_power.name:
        yield Line(f"Default attack: {_attack(view, one, sheet.default_power)}")


@describe.register
def _explained(event: ImportExplained, view: View) -> Pieces:
    one = event.character
    yield Line(f"Read for {one.name}: {listed(_read(event))}. See /char show and /power list.")
    yield Line("Left out: feats, items, resistances, and powers' effects and extra attacks.")
    if event.before.sheet.powers:
        yield from _changes(event.before, one)
    if event.missing:
        yield Line(f"Not in the file: {listed(event.missing, most=6)}. /char set gives them.", "warning")
    if one.player is None:
        yield Line(f"/char set with name and player hands {one.name} to their player.", "hint")
    yield from _needs(event)


def _attack(view: View, one: Combatant, power: Power) -> str:
    roll = to_hit(one.sheet, power) if presenter(view).rolls_to_hit else None
    return ", ".join(filter(None, (power.name, roll, str(power.damage or ""))))


def _read(event: ImportExplained) -> list[str]:
    parts = {
        "defences": DEFENCES,
        "surges": ["surges"],
        "initiative": ["initiative"],
        "abilities": ABILITIES,
        "skills": SKILLS,
    }
    read = [part for part, stats in parts.items() if any(title(name) not in event.missing for name in stats)]
    return ["HP", *read, counted(len(event.character.imported), "power")]


def _changes(before: Combatant, after: Combatant) -> Pieces:
    old, new = before.sheet.powers, after.sheet.powers
    groups = {
        "New powers": [power for power in new if not exact(power.name, old)],
        "Gone": [power for power in old if not exact(power.name, new)],
        "Your changes are kept": [power for power in new if is_changed(power, after.imported)],
    }
    yield from (Line(f"{what}: {_listed(powers)}") for what, powers in groups.items() if powers)


def _needs(event: ImportExplained) -> Pieces:
    """The powers that the file leaves unfinished, and that the player has not changed since."""
    one = event.character
    untouched = [power for power in one.sheet.powers if not is_changed(power, one.imported)]
    idle = [power for power in untouched if power.deed == "utility"]
    harmless = [power for power in untouched if power.deed == "no damage"]
    # Melee may well be right, so this is said once for each power.
    new = [power for power in untouched if not exact(power.name, event.before.imported)]
    reachless = [power for power in new if power.attacks and not power.one_of(REACHES)]
    groups = {
        "No attack, and no effect yet": idle,
        "Rolls to hit, with no damage or effect yet": harmless,
        "No reach in the file, so melee": reachless,
    }
    if not (needy := list(dict.fromkeys(idle + harmless + reachless))):
        return
    yield Line(f"{counted(len(needy), 'power needs', 'powers need')} a word from you.", "warning")
    yield from (Line(f"{what}: {_listed(powers)}", "status") for what, powers in groups.items() if powers)
    whose = "" if event.own else f" as:{one.name}"
    example = f"/power set name:{reachless[0].name} traits:ranged" if reachless else "/power set"
    yield Line(f"Tap a power to say what it does, or use {example}{whose}", "hint")
    for power in needy[:_MOST_BUTTONS]:
        yield Button(power.name, PowerForm(owner=one.id, place=one.sheet.powers.index(power)))


def _listed(powers: list[Power]) -> str:
    return listed((power.name for power in powers), most=len(powers))
