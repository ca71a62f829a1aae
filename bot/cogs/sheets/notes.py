"""A sheet's notes: on the sheet, on a turn, in full, and in their form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.cogs.sheets.panel import owner_of
from bot.commands.forms import Edits, OpenForm, SaveForm, Unchanged, dry_play, options, show_form
from bot.commands.menus import kind_of
from bot.replies.notes import ROOM, in_brief, in_full, noted, titles
from bot.replies.reply import Button, Field, Form, Line, Pieces, Reply, describe, private
from bot.service.button_ids import number_of
from bot.service.context import RequestContext, ServiceRequest
from bot.service.playing import play
from bot.service.reminders import NotesDue, Wounded
from rules.actions.notes import SetNote, SetRememberedNote
from rules.actions.sheets import NotesChanged
from rules.core import names, targeting
from rules.core.action import Choice, Question, Request, Right
from rules.core.game import Combatant
from rules.core.library import Foe
from rules.core.notes import label, mattering, new_note, titled
from rules.core.power import Power
from rules.core.sheet import Sheet, SheetNote
from rules.core.view import View
from rules.errors import RuleError

_PAGE, _MOST_ON_A_PAGE = 1200, 6  # characters, and notes
_MOST_NAMED = 6  # kinds of foe, in a reminder
_WHEN = {"turn": "On the sheet, and on its turn", "sheet": "Only on the sheet"}


@dataclass(frozen=True, kw_only=True)
class ShowNotes(ServiceRequest):
    """A page of someone's notes, in full. `who` is an id, or the number of a `known` foe's name."""

    tag = "notes"
    command = "that button"

    who: int
    known: bool = False
    start: int = 0

    async def serve(self, context: RequestContext) -> Reply:
        owner = await _owner(context, self.who, self.known)
        notes, mine = owner.sheet.notes, context.caller.controls(owner)
        start = self.start if self.start < len(notes) else 0
        page = _page(notes[start:])
        end = start + len(page)
        among = f", {start + 1}{f' to {end}' if page[1:] else ''} of {len(notes)}" if len(page) < len(notes) else ""
        name = _name(context.view, owner)
        reply = private(Line(f"Notes for {name}{among}" if notes else f"No notes for {name}", "headline"))
        for place, note in enumerate(page, start):
            reply.private.add(map(Line, f"• {in_full(note)}".splitlines()))
            form = NoteForm(who=self.who, known=self.known, place=place)
            reply.private.add([Button(f"Edit: {label(note)}", form)] if mine else [])
        if among:
            reply.private.add([Button("More", replace(self, start=end), "main")])
        reply.private.add([Button("Add a note", NoteForm(who=self.who, known=self.known))] if mine else [])
        reply.panel = "redrawn" if self.start else ""
        return reply


@dataclass(frozen=True, kw_only=True)
class NoteForm(OpenForm):
    """A new note, or the one at that `place`. A foe's is for those of its group who share it."""

    tag = "note.form"
    command = "that form"

    who: int
    known: bool = False
    place: int | None = None
    now: SheetNote | None = None  # as someone else has left the note that the draft is for

    async def serve(self, context: RequestContext) -> Reply:
        title, note = "A note", self.now or SheetNote("")
        if not (self.draft or self.now):  # what was typed comes back even if the owner has left
            owner = targeting.control(dry_play(context), await _owner(context, self.who, self.known))
            if self.place is not None and self.place >= len(owner.sheet.notes):
                raise RuleError("That note has been removed.")
            old = None if self.place is None else owner.sheet.notes[self.place]
            title, note = f"A note for {_name(context.view, owner, old)}", old or note
        when = options(_WHEN, ["turn" if note.matters else "sheet"], _WHEN.__getitem__)
        editing = self.place is not None or bool(self.kept or self.now)
        fields = (
            Field("title", "Title, or the name of its power", note.title, "Stench"),
            Field("text", "Note. Clear it to remove it" if editing else "Note", note.text, long=True),
            Field("when", "Shown", options=when, required=True),
        )
        form = Form(title, fields, SaveNote(who=self.who, known=self.known))
        return await show_form(form, self, context, edits=editing)


@dataclass(frozen=True, kw_only=True)
class SaveNote(SaveForm):
    """The form for a note."""

    tag = "note.save"

    who: int
    known: bool = False

    def opener(self) -> NoteForm:
        return NoteForm(who=self.who, known=self.known)

    def request(self, context: RequestContext) -> Request:
        return Unchanged() if self.is_edit and not self.edits(context) else _Save(form=self)

    def refused(self, context: RequestContext, error: RuleError) -> RuleError:
        if not isinstance(error, _Overtaken):
            return super().refused(context, error)
        edits = self.edits(context)
        draft = tuple((key, sent) for key, sent in edits.sent.items() if key in edits or not error.now)
        return Question(str(error), [Choice("Back to the form", replace(self.opener(), draft=draft, now=error.now))])


class _Overtaken(RuleError):
    """Someone else changed the note while its form was open. The form comes back as an edit of what it is `now`."""

    def __init__(self, now: SheetNote | None) -> None:
        self.now = now
        news = (
            f"It now reads “{names.tidy(in_full(now))}”" if now else "It is renamed or removed, so yours will be new."
        )
        super().__init__(f"That note was changed while your form was open, so yours is not saved yet. {news}")


@dataclass(frozen=True, kw_only=True)
class _Save(ServiceRequest):
    """Find the owner, who may be in the library, and save what the form changed."""

    command = "that form"

    form: SaveNote

    async def serve(self, context: RequestContext) -> Reply:
        form = self.form
        owner = await _owner(context, form.who, form.known)
        old, new = _change(context, form.edits(context), owner.sheet)
        if form.known:
            return await play(context, SetRememberedNote(name=owner.name, old=old, new=new))
        who = tuple(one.id for one in _sharing(context.view, owner, old))
        return await play(context, SetNote(who=(who,) if who[1:] else owner.id, old=old, new=new))


def _change(context: RequestContext, edits: Edits, sheet: Sheet) -> tuple[SheetNote | None, SheetNote | None]:
    """The note that the form showed, as it now is, and that note with only the fields that were edited."""
    typed = context.invocation.typed
    sent = new_note(typed("text") or "", typed("title") or "", typed("when") != "sheet")
    title, text = shown = (edits.before("title"), edits.before("text"))
    if not any(shown):
        if not sent.text:
            raise RuleError("A note needs some words.")
        return None, sent
    same = [note for note in sheet.notes if (note.title, note.text) == shown] or titled(sheet, title)
    if not same:
        renamed = next((note for note in sheet.notes if note.text == text), None)
        raise _Overtaken(renamed) if renamed or sent.text else RuleError("That note has been renamed or removed.")
    old = same[0]
    if "text" in edits and old.text not in (text, sent.text):
        raise _Overtaken(old)
    new = SheetNote(
        (sent if "text" in edits else old).text,
        (sent if "title" in edits else old).title,
        (sent if "when" in edits else old).matters,
    )
    return old, new if new.text or (new.title and "text" not in edits) else None


async def _owner(context: RequestContext, who: int, known: bool) -> Combatant:
    """Whose notes they are, if the caller may read them."""
    if not known:
        return owner_of(context, who)
    Right.GM.check(context.caller, "that button")
    shelves, game = context.store.library, context.stored.id
    keys = [names.fold(name) for name in await shelves.names(game, Foe) if number_of(name) == who]
    for foe in (await shelves.get(game, Foe, keys)).values():
        return targeting.not_in_play(foe.name, foe.sheet)
    raise RuleError("That foe is no longer remembered.")


def _page(notes: Sequence[SheetNote]) -> Sequence[SheetNote]:
    """As many of the first as fit a page, and at least one."""
    counts = range(min(len(notes), _MOST_ON_A_PAGE), 1, -1)
    return notes[: next((count for count in counts if sum(len(in_full(one)) for one in notes[:count]) <= _PAGE), 1)]


def _sharing(view: View, one: Combatant, note: SheetNote | None = None) -> list[Combatant]:
    """Those of their group who have this note, or else who have just the same notes as they do."""
    group = kind_of(view, one)
    return [foe for foe in group if (note in foe.sheet.notes if note else foe.sheet.notes == one.sheet.notes)] or [one]


def _name(view: View, one: Combatant, note: SheetNote | None = None) -> str:
    """The group's name if they all share the notes, and else the names of those who do."""
    if (sharing := _sharing(view, one, note)) == kind_of(view, one):
        return one.group or one.name
    return names.listed((foe.name for foe in sharing), most=3)


def _request(view: View, one: Combatant) -> ShowNotes:
    """Foes of a group who share their notes share a button."""
    if one.id == targeting.OFF_THE_BOOKS:
        return ShowNotes(who=number_of(one.name), known=True)
    return ShowNotes(who=_sharing(view, one)[0].id)


def notes_button(view: View, one: Combatant) -> Iterator[Button]:
    if view.sheet(one).notes:
        yield Button(f"Notes: {_name(view, one)}" if one.foe else "Notes", _request(view, one))


def add_button(view: View, one: Combatant) -> Button:
    request = _request(view, one)
    return Button("Add a note", NoteForm(who=request.who, known=request.known))


def _of_its_own(sheet: Sheet, notes: Sequence[SheetNote]) -> list[SheetNote]:
    """Those that are about no power."""
    return [note for note in notes if not names.exact(note.title, sheet.powers)]


def on_the_sheet(view: View, one: Combatant) -> Pieces:
    """Those that matter come first. Those of powers are left to the powers, but for a foe's that matter."""
    sheet = view.sheet(one)
    shown = mattering(sheet) if one.foe else _of_its_own(sheet, mattering(sheet))
    shown += _of_its_own(sheet, [note for note in sheet.notes if not note.matters])
    yield from in_brief(sheet, shown)
    if rest := [note for note in sheet.notes if note not in shown]:
        yield noted(sheet, f"Notes on {titles(rest) if len(rest) < 3 else f'{len(rest)} powers'}", "hint")
    yield from notes_button(view, one)


def on_the_turn(view: View, one: Combatant, power: Power) -> Pieces:
    """For the turn panel: the chosen power's note, and the others that matter."""
    sheet = view.sheet(one)
    own = titled(sheet, power.name)
    others = [note for note in mattering(sheet) if note not in own]
    others = others if one.foe else _of_its_own(sheet, others)
    if own or others:
        yield from in_brief(sheet, own + others, room=ROOM + ROOM // 2 * bool(own and others))
        yield from notes_button(view, one)


@describe.register
def _changed(event: NotesChanged, view: View) -> Pieces:
    first = event.owners[0]
    yield Line(f"{names.listed((one.name for one in event.owners), most=3)}: {event.news or 'Nothing was changed.'}")
    yield from notes_button(view, first)


@describe.register
def _wounded(event: Wounded, view: View) -> Pieces:
    first, who = event.foes[0], names.listed((one.name for one in event.foes), most=3)
    state = f"{who} {'are' if event.foes[1:] else 'is'} {first.health.condition}"
    yield Line(f"{state}. Notes: {titles(mattering(view.sheet(first)))}", "hint")
    if first.id in view.game.combatants:
        yield from notes_button(view, first)


@describe.register
def _due(event: NotesDue, view: View) -> Pieces:
    for one in event.in_words:
        sheet = view.sheet(one)
        yield Line(f"Notes for {_name(view, one)}", "headline", section="working")
        yield from in_brief(sheet, mattering(sheet), room=ROOM * 4 // (2 + len(event.in_words)))
    for one in event.named[:_MOST_NAMED]:
        yield Line(f"Notes for {_name(view, one)}: {titles(mattering(view.sheet(one)))}", "hint")
    if rest := event.named[_MOST_NAMED:]:
        yield Line(f"/foe show has those for {names.listed(_name(view, one) for one in rest)}.", "hint")
    for one in event.in_words + event.named[:_MOST_NAMED]:
        yield from notes_button(view, one)
