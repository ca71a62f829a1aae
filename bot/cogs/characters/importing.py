"""Bringing in a character from a file, and saying what was read and what needs a word from the player."""

from dataclasses import dataclass, replace

from bot.cogs.powers.form import PowerForm
from bot.commands.uploads import read_upload
from bot.files.character import read_own_file
from bot.replies.phrases import to_hit
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Pieces, Reply, describe
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation, Upload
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

    async def prepared(self, invocation: Invocation) -> Request:
        from bot.files.builder.reading import read_character  # it loads on first use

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
    if heals := [power for power in sheet.powers if power.deed == "heal"]:
        yield Line(f"Heals with {_listed(heals)}")


@describe.register
def _explained(event: ImportExplained, view: View) -> Pieces:
    one = event.character
    yield Line(f"Read for {one.name}: {listed(_read(event))}. See /char show and /power list.")
    yield Line("Left out: feats, items and resistances.")
    if by_hand := [note.title for note in one.imported_notes if note.matters and note in one.sheet.notes]:
        yield Line(f"Partly by hand, as their notes say: {listed(by_hand, most=6)}")
    if event.guessed:
        yield Line("The file has no rules text, so its attacks leave no effects.")
    if event.before.sheet.powers:
        yield from _changes(event.before, one)
    if event.missing:
        yield Line(f"Not in the file: {listed(event.missing, most=6)}. /char set gives them.", "warning")
    if one.player is None:
        yield Line(f"/char set with name and player hands {one.name} to their player.", "hint")
    yield from _guesses(event)
    yield from _needs(one)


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


def _guesses(event: ImportExplained) -> Pieces:
    """The reach that was taken for each attack. It may well be right, so it is said once for each."""
    one, before = event.character, event.before
    guessed = [
        power
        for power in one.sheet.powers
        if power.name in event.guessed
        and power.reach not in (old.reach for old in exact(power.name, before.sheet.powers))
        and power.reach in (new.reach for new in exact(power.name, one.imported))
    ]
    if not guessed:
        return
    by_reach = {reach: [power for power in guessed if power.reach == reach] for reach in REACHES}
    taken = "; ".join(f"{reach} for {_listed(powers)}" for reach, powers in by_reach.items() if powers)
    yield Line(f"The file gives no reach, so it is {taken}.", "status")
    whose = "" if event.own else f" as:{one.name}"
    yield Line(f"To change one: /power set name:{guessed[0].name} traits:area{whose}", "hint")


def _needs(one: Combatant) -> Pieces:
    """The powers that would change nothing in a fight and should, unless the player has changed them since."""
    needy = [power for power in one.sheet.unfinished if not is_changed(power, one.imported)]
    if not needy:
        return
    groups = {
        "No attack, and no effect yet": [power for power in needy if not power.attacks],
        "Rolls to hit, with no damage or effect yet": [power for power in needy if power.attacks],
    }
    yield Line(f"{counted(len(needy), 'power needs', 'powers need')} a word from you.", "warning")
    yield from (Line(f"{what}: {_listed(powers)}", "status") for what, powers in groups.items() if powers)
    yield Line("Tap a power to say what it does.", "hint")
    for power in needy[:_MOST_BUTTONS]:
        yield Button(power.name, PowerForm(owner=one.id, place=one.sheet.powers.index(power)))


def _listed(powers: list[Power]) -> str:
    return listed((power.name for power in powers), most=len(powers))
