"""The GM's panel: the board with its numbers, what is due, and damage, healing and effects by hand."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.cogs.attacks.panel import Aim
from bot.cogs.foes import form as foe_form
from bot.commands.forms import OpenForm, SaveForm, dry_play, show_form
from bot.commands.menus import combatant_options, named, page_of
from bot.replies.board import board
from bot.replies.phrases import duration
from bot.replies.presenter import presenter
from bot.replies.reply import (
    MOST_OPTIONS,
    Button,
    Field,
    Form,
    Line,
    Menu,
    MenuOption,
    Message,
    Pieces,
    Reply,
    describe,
)
from bot.service.button_ids import decode_request, encode_request
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.questions import Answer
from bot.service.reveal import Reveal, owns_secret
from bot.store.codec import is_large
from bot.store.offload import offload
from rules.actions.effects import AddEffect, RemoveEffect, Save
from rules.actions.fight import EndFight
from rules.actions.hp import ChangeHealth
from rules.actions.morale import MoraleDue
from rules.core import names, targeting
from rules.core.action import Request, Right
from rules.core.effects import saves_due
from rules.core.game import Combatant, Effect, Game
from rules.core.health import HIT_POINTS
from rules.core.view import View, lurking
from rules.errors import RuleError
from rules.powers.system import System

_MOST_SEALED, _MOST_HIDDEN = 5, 3
_SEALED_WITHIN = 500  # revisions
_WHO, _ENDING = "who", "ending"


@dataclass(frozen=True, kw_only=True)
class GmScreen(ServiceRequest):
    """The GM's panel: the foes' numbers, what is due, and changes by hand."""

    tag = "gm"
    command = "the GM button"
    right = Right.GM

    page: int | None = None  # of long menus; None as the panel first opens

    async def serve(self, context: RequestContext) -> Reply:
        panel = await _panel(context, self.page or 0)
        panel.buttons = _on_panel(panel.buttons)
        return Reply(private=panel, panel="" if self.page is None else "redrawn")


Change = Literal["damage", "heal", "effect"]
_TITLES: dict[Change, str] = {"damage": "Damage", "heal": "Heal", "effect": "Add an effect"}
_EFFECT_FIELDS = (
    Field("effect", "Effect", example="dazed, or ongoing 5 fire", required=True),
    Field("until", "Until", example="save, 3 rounds, end of Bryn's turn. Blank: until you end it"),
)


@dataclass(frozen=True, kw_only=True)
class _FromPanel(Submit):
    """Something done from the panel, which is then drawn again with the result on top."""

    command = GmScreen.command
    right = Right.GM

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply)


@dataclass(frozen=True, kw_only=True)
class OnPanel(_FromPanel):
    """Any other request's button, such as Undo, when it is on the panel."""

    tag = "gm.press"

    pressed: str  # as `encode_request` writes it

    def consumes(self, game: Game, system: System) -> object:
        return decode_request(self.pressed).consumes(game, system)

    def request(self, context: RequestContext) -> Request:
        return decode_request(self.pressed)


@dataclass(frozen=True, kw_only=True)
class ChangeForm(OpenForm):
    """Asks how much damage or healing, or which effect, for those chosen on the panel."""

    tag = "gm.form"
    command = GmScreen.command
    right = Right.GM

    change: Change

    async def serve(self, context: RequestContext) -> Reply:
        everyone = _everyone(context.view)
        if not (everyone or self.draft):
            raise RuleError("Nobody is in this game.")
        some = page_of(everyone, _chosen(everyone, dict(self.draft) or context.invocation.inputs))
        who = [Field(_WHO, "Who", required=True, options=some, most=len(some))] if some else []
        form = Form(_TITLES[self.change], (*who, *_fields(context.view, self.change)), SaveChange(change=self.change))
        return await show_form(form, self, context)


@dataclass(frozen=True, kw_only=True)
class SaveChange(_FromPanel, SaveForm):
    tag = "gm.change"

    change: Change

    def opener(self) -> OpenForm:
        return ChangeForm(change=self.change)

    def consumes(self, game: Game, system: System) -> object:
        """An amount is in the unit that the form named, which the start or the end of a fight may change."""
        return None if self.change == "effect" else _units(game)

    def request(self, context: RequestContext) -> Request:
        typed, who = context.invocation.typed, named(context.view, context.invocation.inputs.get(_WHO, ()))
        if who is None:
            raise RuleError("Choose who.")
        if self.change == "effect":
            return AddEffect(who=who, name=typed("effect") or "", until=typed("until"))
        amount = typed("amount") or ""
        word, (sign, opposite) = names.fold(amount), ("-", "+") if self.change == "damage" else ("+", "-")
        if word.startswith(opposite):
            raise RuleError(f"A {opposite} would do the opposite of {_TITLES[self.change]}. Leave it out.")
        return ChangeHealth(change=amount if word.startswith((sign, "=")) else sign + amount, who=who)


@dataclass(frozen=True, kw_only=True)
class EndEffect(_FromPanel):
    """Ends the chosen effect on those chosen, or with nobody chosen on all who have it."""

    tag = "gm.end"

    def request(self, context: RequestContext) -> Request:
        chosen = context.invocation.typed(_ENDING)
        for alike in _effects(context, context.invocation.inputs.get(_WHO, ())).values():
            if any(str(effect.id) == chosen for _, effect in alike):
                who, ids = dict.fromkeys(one.id for one, _ in alike), tuple(effect.id for _, effect in alike)
                return RemoveEffect(who=tuple(who), name=alike[0][1].name, only=ids)
        raise RuleError("That effect has already ended.")


@dataclass(frozen=True, kw_only=True)
class RollSaves(_FromPanel):
    """Rolls every saving throw that is due from a foe."""

    tag = "gm.saves"

    def consumes(self, game: Game, system: System) -> object:
        return [Save(who=one.id).consumes(game, system) for one in saves_due(game.foes)]

    def request(self, context: RequestContext) -> Request:
        return Save(who=tuple(one.id for one in saves_due(context.game.foes)))


def _units(game: Game) -> list[str]:
    """The units of everyone's health, the party's first."""
    return list(dict.fromkeys(one.health.unit for one in game.party + game.foes)) or [HIT_POINTS]


def _fields(view: View, change: Change) -> tuple[Field, ...]:
    if change == "effect":
        return _EFFECT_FIELDS
    units = _units(view.game)
    nouns = [presenter(view).health_nouns(unit)[1] for unit in units]
    label = f"How many {nouns[0]}" + (f" (for foes, {nouns[-1]})" if nouns[1:] else "")
    damage, healing = presenter(view).examples(units[-1])
    return (Field("amount", label, example=damage if change == "damage" else healing, required=True),)


async def redraw(context: RequestContext, reply: Reply) -> None:
    """Put the panel under whatever the reply tells the GM, in place of the old panel.

    A question has the place to itself until it is answered or cancelled. Another panel takes the place for good.
    """
    if reply.form or not context.caller.gm:
        return
    told, reply.panel = reply.private, "redrawn"
    if told.menus:
        return
    if any(isinstance(button.request, Answer) for button in told.buttons):
        told.add([Button("Cancel", GmScreen(page=0))])
    else:
        reply.private = await _panel(context, 0)
        reply.private.written[:0] = (line._replace(keep=True) for line in told.written)
        reply.private.add(told.buttons)
    reply.private.buttons = _on_panel(reply.private.buttons)


def _on_panel(buttons: Sequence[Button]) -> list[Button]:
    """These buttons, each made to redraw the panel unless it does that itself or only opens a form."""
    return [
        button
        if isinstance(button.request, _FromPanel | GmScreen | OpenForm)
        else button._replace(request=OnPanel(pressed=encode_request(button.request)))
        for button in buttons
    ]


async def _panel(context: RequestContext, page: int) -> Message:
    view, stored = context.view, context.stored
    panel = await offload(lambda: Message.of([*board(view), *_by_hand(context, page)]), is_large(context.game))
    panel.add([Button("Add foes", foe_form.FoeForm(panel=True)), *_due(view)])
    sealed = await context.store.journal.unrevealed(
        stored.id, stored.revision - _SEALED_WITHIN, 5 * _MOST_SEALED, stored.scene
    )
    for number, row in enumerate([row for row in sealed if owns_secret(context.caller, row)][:_MOST_SEALED], 1):
        label = "Reveal" if number == 1 else f"Reveal {number}"
        line = Line(f"{label}: {row.entry.titles.revealed}", keep=True)
        panel.add([line, Button(label, Reveal(revision=row.revision))])
    if context.game.fight:
        panel.add([Button("End fight", EndFight(), "danger")])
    return panel


def _by_hand(context: RequestContext, page: int) -> Iterator[Menu | Button]:
    everyone = _everyone(context.view)
    if not everyone:
        return
    chosen = _chosen(everyone, context.invocation.inputs)
    some = page_of(everyone, chosen, page)
    yield Menu(_WHO, "Who", some, GmScreen(page=page), MOST_OPTIONS)
    effects = [
        MenuOption(label, str(alike[0][1].id), "On " + names.listed((one.name for one, _ in alike), most=3))
        for label, alike in _effects(context, chosen).items()
    ]
    if effects:
        yield Menu(_ENDING, "End an effect", page_of(effects, (), page), EndEffect())
    yield from (Button(title, ChangeForm(change=change)) for change, title in _TITLES.items())
    if max(len(everyone), len(effects)) > MOST_OPTIONS:
        yield Button("More", GmScreen(page=page + 1))


def _due(view: View) -> Pieces:
    if (fight := view.game.fight) is None:
        return
    if reminder := lurking(view.game):
        yield from describe(reminder, view)
        for one in [one for one in view.foes if one.hidden and one.standing][:_MOST_HIDDEN]:
            yield Button(f"Act: {one.name}", Aim(actor=one.id))
    if fight.morale.due:
        yield from describe(MoraleDue(fight.morale.due), view)
    if saving := saves_due(view.combatants):
        yield Line(f"A saving throw is due from {names.listed(one.name for one in saving)}.", keep=True)
    if any(one.foe for one in saving):
        yield Button("Roll foes' saves", RollSaves(), "main")


def _everyone(view: View) -> list[MenuOption]:
    """Groups first, then the party, then the foes with the downed last."""
    return combatant_options(view, view.party + sorted(view.foes, key=lambda one: not one.standing), groups=True)


def _chosen(everyone: Sequence[MenuOption], inputs: Mapping[str, tuple[str, ...]]) -> list[str]:
    return [option.value for option in everyone if option.value in inputs.get(_WHO, ())]


def _effects(context: RequestContext, chosen: Sequence[str]) -> dict[str, list[tuple[Combatant, Effect]]]:
    """The effects on those chosen, or else on everyone, by label. That gives their end if someone has a name twice."""
    who = named(context.view, chosen)
    some = context.view.combatants if who is None else targeting.find_all(dry_play(context), who)
    twice = {name for one in some for name, count in Counter(e.name for e in one.effects).items() if count > 1}
    found: dict[str, list[tuple[Combatant, Effect]]] = {}
    for one in some:
        for effect in one.effects:
            label = f"{effect.name} ({duration(context.view, effect)})" if effect.name in twice else effect.name
            found.setdefault(label, []).append((one, effect))
    return found
