"""The forms for a character and for foes."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from bot.panels import gm
from bot.panels.forms import Edits, SaveForm, Unchanged, looking, options, show_form, whole_number
from bot.render.panels import CharacterForm, FoeForm, OpenForm, PowerForm
from bot.render.phrases import given_stats, glossary
from bot.render.presenter import presenter
from bot.render.reply import Button, Field, Form, Reply
from bot.render.welcome import ADD_POWER, START_FIGHT
from bot.service.context import RequestContext, open_panel
from rules.actions.characters import SetCharacter
from rules.actions.foes import AddFoe
from rules.actions.sheets import SheetEdit
from rules.core import names, targeting
from rules.core.action import Ref, Request, Right
from rules.core.game import Combatant
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.core.vocabulary import Typed
from rules.dnd4e.stats import CHARACTER_ROLES, FOE_ROLES, RANKS, ROLES
from rules.errors import RuleError

_LABELS = {"hp": "Hit points", "damage": "Damage", "level": "Level", "role": "Role", "rank": "Rank"}
_EXAMPLES = {"hp": "30", "damage": "d8+2", "level": "1"}
_DICE = re.compile(r"^[0-9 ]*d[0-9]", re.IGNORECASE)
_BASIC = re.compile(r"(hp|level|damage)\b[\s:=]*(.+)|([0-9]+) ?hp")


@dataclass(frozen=True, kw_only=True)
class SaveCharacter(SaveForm):
    """The character form. With no `who`, it makes one."""

    tag = "char.save"

    who: int | None = None

    @property
    def is_edit(self) -> bool:
        return self.who is not None

    def opener(self) -> OpenForm:
        return CharacterForm(who=self.who, new=self.who is None)

    def spelled(self, context: RequestContext) -> Request:
        edits, name = self.edits(context), context.invocation.typed("name") or ""
        if self.who is None:
            return SetCharacter(name=names.new_name(name), edit=_edit(context, edits, Sheet()), new=True)
        if not edits:
            return Unchanged()
        edit = _edit(context, edits, _character(context, self.who).sheet)
        if "name" in edits:
            return SetCharacter(who=self.who, edit=edit, rename=name)
        return Unchanged() if edit == SheetEdit() else SetCharacter(who=self.who, edit=edit)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        if context.committed:
            owner = self.who or names.exact(context.invocation.typed("name") or "", context.game.party)[0].id
            (reply.public or reply.private).add([Button(ADD_POWER.label, PowerForm(owner=owner), "main")])


@dataclass(frozen=True, kw_only=True)
class SaveFoes(SaveForm):
    """The form for foes."""

    tag = "foe.submit"
    command = FoeForm.command
    right = Right.FOUNDER

    panel: bool = False

    def opener(self) -> OpenForm:
        return FoeForm(panel=self.panel)

    def spelled(self, context: RequestContext) -> Request:
        typed, edit = context.invocation.typed, _edit(context, self.edits(context), Sheet())
        if typed("count") is None and (numbered := re.match(r"([0-9]+)x? ", typed("name") or "")):
            raise RuleError(f"Are there {numbered[1]} of them? Put the number in How many, and one's name in Name.")
        return AddFoe(name=typed("name"), count=whole_number(typed("count"), "How many"), edit=edit)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        newest = max(one.id for one in context.game.foes)
        power = Button(ADD_POWER.label, PowerForm(owner=newest))
        if self.panel:
            reply.private.add([power])
        else:
            reply.private.add([Button("Add more", FoeForm()), power])
            reply.private.add([] if context.game.fight else [START_FIGHT._replace(tone="main")])

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if self.panel:
            await gm.redraw(context, reply)


@open_panel.register
async def _open_character(request: CharacterForm, context: RequestContext) -> Reply:
    if request.who is None:
        mine = [one for one in context.game.party if one.player == context.caller.id and not request.new]
        usual = targeting.own(looking(context))
        one = usual if usual in mine else next(iter(mine), None)
    elif request.draft:  # what was typed comes back even if they have left
        one = next((one for one in context.game.party if one.id == request.who), None)
    else:
        one = _character(context, request.who)
    form = _character_form(context, request, one)
    return await show_form(form, request, context, edits=form.request != SaveCharacter())


@open_panel.register
async def _open_foes(request: FoeForm, context: RequestContext) -> Reply:
    return await show_form(_foe_form(context.view, request), request, context)


def _character(context: RequestContext, ref: Ref) -> Combatant:
    play = looking(context)
    return targeting.control(play, targeting.find(play, ref, context.game.party, "character"))


def _character_form(context: RequestContext, request: CharacterForm, one: Combatant | None) -> Form:
    view = context.view
    name = one.name if one else "" if context.caller.gm else context.caller.name
    fields = (
        Field("name", "Name", name, "Mira", required=True),
        *_basics(_keys(request, presenter(view).character_fields), one.sheet if one else None, CHARACTER_ROLES),
        _stats(view, one.sheet if one else Sheet(), "stealth +5, resist 5 fire"),
    )
    who = one.id if one else request.who
    if not isinstance(who, int):
        return Form("Join the game", fields, SaveCharacter())
    return Form(f"Edit {one.name if one else 'the character'}", fields, SaveCharacter(who=who))


def _foe_form(view: View, request: FoeForm) -> Form:
    keys = _keys(request, presenter(view).foe_fields)
    kinds = Field("role", "Role and rank", options=options((*FOE_ROLES, *RANKS), (), str.capitalize), most=2)
    fields = (
        Field("name", "Name", example="Goblin. A name used before brings back its sheet", required=True),
        Field("count", "How many", example="1"),
        *(kinds if field.key == "role" else field for field in _basics(keys, None, FOE_ROLES)),
        _stats(view, Sheet(), "leader, hidden" if "level" in keys else "level 3, leader, hidden"),
    )
    return Form("Add foes", fields, SaveFoes(panel=request.panel))


def _keys(request: OpenForm, usual: Collection[str]) -> Collection[str]:
    """The basics to ask for. A draft keeps its own, even after a change of system."""
    return [key for key, _ in request.draft if key in _LABELS] or usual


def _basics(keys: Collection[str], sheet: Sheet | None, roles: tuple[str, ...]) -> Iterator[Field]:
    given = {"hp": sheet.hp, "damage": sheet.damage, "level": sheet.level} if sheet else {}
    for key in keys:
        if key == "role":
            yield Field(key, _LABELS[key], options=options(roles, [sheet.role] if sheet else [], str.capitalize))
        else:
            yield Field(key, _LABELS[key], str(given.get(key) or ""), _EXAMPLES[key])


def _stats(view: View, sheet: Sheet, example: str) -> Field:
    defences = "" if "ac" in glossary(view).stats.idle else "ac 17, attack +6, "
    return Field("stats", "Stats", ", ".join(given_stats(view, sheet)), defences + example, long=True)


def _edit(context: RequestContext, edits: Edits, now: Sheet) -> SheetEdit:
    """The change that these edits make to a sheet, as it is now."""
    invocation = context.invocation
    for key in ("hp", "damage", "role"):
        if key in edits and invocation.typed(key) is None:
            raise RuleError(f"{_LABELS[key]} can be changed, but not taken off a sheet. Fill it in again.")
    given: dict[str, str] = {key: invocation.typed(key) or "1" for key in ("hp", "damage", "level") if key in edits}

    def give(key: str, text: str) -> None:
        if given.setdefault(key, text) != text:
            raise RuleError(f"{_LABELS[key]} is given twice: {given[key]} and {text}. Keep one.")

    for word in edits.added("role"):
        give("rank" if word in RANKS else "role", word)
    before, items = _items(edits.before("stats")), _items(invocation.typed("stats") or "")
    stats = []
    # A form has room for only some of the basics, so its stats take any of them too.
    for item in (item for item in items if item not in before):
        word = names.fold(item)
        if found := _BASIC.fullmatch(word):
            give(found[1] or "hp", found[2] or found[3])
        elif word in (*ROLES, *RANKS) and word not in glossary(context.view).stats.words:
            give("rank" if word in RANKS else "role", word)
        else:
            stats.append(item)
    stats = _stat_changes(context.view, [item for item in before if item not in items], stats, now)
    edit = SheetEdit(damage=given.get("damage"), role=given.get("role"), rank=given.get("rank"))
    if _DICE.search(given.get("hp", "")):
        edit = replace(edit, hp_dice=given.pop("hp"))
    hp, level = (whole_number(given.get(key), _LABELS[key]) for key in ("hp", "level"))
    return replace(edit, hp=hp, level=level, stats=", ".join(stats) or None)


def _items(text: str) -> list[str]:
    return names.split(re.sub(r"[;\n]", ",", text))


def _stat_changes(view: View, gone: list[str], added: list[str], now: Sheet) -> list[str]:
    """Each stat that was given another number, and `no stealth` for each that was deleted.

    One that was only written another way is left out, so that it keeps any change that someone else has made to it.
    """

    def read(item: str) -> list[Typed]:
        return glossary(view).stats.read(item, lambda name, near: None)

    old = {entry.word.name: entry for item in gone for entry in read(item)}
    changes = []
    for item in added:
        entries = read(item)
        new = [entry for entry in entries if old.pop(entry.word.name, None) != entry]
        changes += [item] if new == entries else [("no " * one.removed) + one.word.write(one.number) for one in new]
    return changes + [f"no {name}" for name in old if name in now.stats or name in now.tags]
