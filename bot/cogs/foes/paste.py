"""The form for a pasted stat block, and the check that comes before it is saved."""

from dataclasses import dataclass, replace

from bot.commands.forms import OpenForm, SaveForm, show_form, whole_number
from bot.replies.phrases import damage_and_traits, followers, to_hit
from bot.replies.reply import Field, Form, Line, Pieces, Reply, describe
from bot.service.context import RequestContext, ServiceRequest
from bot.service.questions import ask
from rules.actions.foes import AddFoe, SaveFoe
from rules.actions.sheets import SheetShown
from rules.core import names, targeting
from rules.core.action import Choice, Question, Request, Right
from rules.core.library import Foe
from rules.core.limits import MAX_COMBATANTS, within
from rules.core.notes import adds_to_play, mattering
from rules.core.power import Power, without
from rules.core.sheet import Sheet, SheetNote
from rules.core.view import View
from rules.dnd4e.attacks import defence_of
from rules.errors import RuleError
from rules.systems import system_of

_MOST_NOTES = 20


@dataclass(frozen=True, kw_only=True)
class PasteForm(OpenForm):
    """A 4e stat block to read."""

    tag = "foe.paste"
    command = "/foe paste"
    right = Right.HOST

    async def serve(self, context: RequestContext) -> Reply:
        fields = (
            Field("text", "Stat block", example="Goblin Cutter Level 1 Minion…", required=True, long=True),
            Field("name", "Name, if not the block's own"),
            Field("count", "How many, if you bring it in now", example="1"),
        )
        return await show_form(Form("Paste a stat block", fields, SubmitBlock()), self, context)


@dataclass(frozen=True, kw_only=True)
class SubmitBlock(SaveForm):
    """The form for a stat block."""

    tag = "foe.paste.submit"
    command = PasteForm.command
    right = Right.HOST

    def opener(self) -> OpenForm:
        return PasteForm()

    def request(self, context: RequestContext) -> Request:
        return _CheckBlock()


@dataclass(frozen=True, kw_only=True)
class _CheckBlock(ServiceRequest):
    """Show what the form's text comes to. The sheet and the text wait in a question."""

    command = PasteForm.command

    async def serve(self, context: RequestContext) -> Reply:
        from bot.files.stat_block.reading import read_stat_block  # it loads on first use

        typed, system = context.invocation.typed, system_of(context.game)
        block = read_stat_block(typed("text") or "", system)
        if not (typed("name") or block.name):
            raise RuleError("No name was found before the level. Give one in Name.")
        name, sheet = names.new_name(typed("name") or block.name), block.sheet
        count = within(whole_number(typed("count") or "1", "How many") or 0, 1, MAX_COMBATANTS, "How many")
        warnings = list(block.doubts)
        if await context.store.library.get(context.stored.id, Foe, [names.fold(name)]):
            warnings.append(f"Saving replaces the remembered {name}. To keep both, go back and give another name.")
        choices = [
            Choice("Save", SaveFoe(name=name, sheet=sheet)),
            Choice(f"Save and bring {'it' if count == 1 else count} in", AddFoe(name=name, sheet=sheet, count=count)),
            Choice("Back to the text", PasteForm(draft=tuple(context.invocation.inputs.items()))),
        ]
        reply = await ask(context, Question("Nothing is saved yet. Is this right?", choices))
        question = reply.private.written.pop()
        reply.private.add([Line("Before you save", "headline")] if warnings else [])
        reply.private.add(Line(warning, "warning", keep=True) for warning in warnings)
        reply.private.add(_shown(View(context.game, gm=True), name, sheet))
        reply.private.add([question._replace(section="turn", keep=True)])
        return reply


def _shown(view: View, name: str, sheet: Sheet) -> Pieces:
    """The numbers and the attacks. The notes were just pasted, so they are only named."""
    foe = targeting.not_in_play(name, replace(sheet, notes=()))
    health = system_of(view.game).full_health(view.game, foe)
    yield from describe(SheetShown(replace(foe, health=health)), view)
    yield from (Line(_attack(sheet, power)) for power in sheet.powers if power.attacks)
    if notes := [_by_hand(view, sheet, note) for note in mattering(sheet)]:
        listed = names.listed(dict.fromkeys(notes), most=_MOST_NOTES)
        yield Line(f"Yours to run, from the notes on its sheet and its turn: {listed}.", "status")


def _attack(sheet: Sheet, power: Power) -> str:
    """A power with its whole bonus, as the stat block has it."""
    roll, defence = to_hit(sheet, power), defence_of(power) or "ac"
    rest = damage_and_traits(replace(power, traits=without(power.traits, f"vs {defence}")))
    return f"{power.name}: {', '.join(filter(None, (roll, *rest, str(power.effect or ''), *followers(power))))}"


def _by_hand(view: View, sheet: Sheet, note: SheetNote) -> str:
    partly = adds_to_play(sheet, note, system_of(view.game).glossary)
    return f"part of {note.title}" if partly else note.title or names.quoted(note.text)
