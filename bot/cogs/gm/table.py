"""The first page of the GM's panel: the board with its numbers, what to do next, and changes by hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.cogs.attacks.panel import Aim
from bot.cogs.counters.forms import AwardForm
from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes.form import FoeForm
from bot.cogs.gm.panel import BACK, FromPanel, GmScreen, gm_page
from bot.cogs.odds.forecast import ShowForecast
from bot.cogs.sheets.health import amount_field, health_change
from bot.cogs.sheets.panel import ShowSheet
from bot.cogs.surprise import AskSurprise
from bot.commands.forms import OpenForm, SaveForm, dry_play, show_form
from bot.commands.menus import combatant_options, named, page_of
from bot.commands.panels import Chosen
from bot.replies.board import board
from bot.replies.phrases import duration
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
from bot.service.context import RequestContext
from bot.service.reveal import Reveal, owns_secret
from bot.service.service import look_of
from bot.store.codec import is_large
from bot.store.offload import offload
from rules.actions.effects import AddEffect, RemoveEffect, Save
from rules.actions.fight import RESTS, EndFight, Rest
from rules.actions.morale import MoraleDue
from rules.core import names, targeting
from rules.core.action import Choice, Question, Request, Right
from rules.core.effects import saves_due
from rules.core.game import Combatant, Effect, Game
from rules.core.health import HIT_POINTS
from rules.core.view import View, lurking
from rules.errors import RuleError
from rules.powers.system import System

_MOST_SEALED, _MOST_HIDDEN = 5, 3
_SEALED_WITHIN = 500  # revisions
_WHO, _ENDING = "who", "ending"
_ADD_FOES = Button("Add foes", FoeForm(panel=True))


Change = Literal["damage", "heal", "effect"]
_TITLES: dict[Change, str] = {"damage": "Damage", "heal": "Heal", "effect": "Add an effect"}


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
        view, change = context.view, self.change
        fields = _effect_fields(view.game) if change == "effect" else [amount_field(view, change, _units(view.game))]
        form = Form(_TITLES[change], (*who, *fields), SaveChange(change=change))
        return await show_form(form, self, context)


@dataclass(frozen=True, kw_only=True)
class SaveChange(FromPanel, SaveForm):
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
        return health_change(context, self.change, who)


@dataclass(frozen=True, kw_only=True)
class EndEffect(FromPanel):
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
class RollSaves(FromPanel):
    """Rolls every saving throw that is due from a foe."""

    tag = "gm.saves"

    def consumes(self, game: Game, system: System) -> object:
        return [Save(who=one.id).consumes(game, system) for one in saves_due(game.foes)]

    def request(self, context: RequestContext) -> Request:
        return Save(who=tuple(one.id for one in saves_due(context.game.foes)))


@dataclass(frozen=True, kw_only=True)
class WhichRest(FromPanel):
    tag = "gm.rest"

    def request(self, context: RequestContext) -> Request:
        choices = [Choice(f"{kind.title()} rest", Rest(kind=kind)) for kind in RESTS]
        raise Question("A short rest brings back encounter powers. An extended one also heals everyone.", choices)


def _effect_fields(game: Game) -> list[Field]:
    examples = names.listed((*game.words, "weakened", "ongoing 5 fire")[:3], "or")
    return [
        Field("effect", "Effect", example=examples, required=True),
        Field("until", "Until", example="save, 3 rounds, end of Bryn's turn. Blank: until you end it"),
    ]


def _units(game: Game) -> list[str]:
    """The units of everyone's health, the party's first."""
    return list(dict.fromkeys(one.health.unit for one in game.party + game.foes)) or [HIT_POINTS]


@gm_page("table", "The table", "Health, effects, sheets and the fight")
async def _table(context: RequestContext, shown: Chosen, page: int) -> Message:
    view, stored, fight = context.view, context.stored, context.game.fight
    panel = await offload(lambda: Message.of([*board(view), *_by_hand(context, shown, page)]), is_large(context.game))
    if fight:
        panel.add([_ADD_FOES, *_due(view)])
    elif not any(option.chosen for menu in panel.menus for option in menu.options):
        panel.add(_between_fights(view))
    sealed = await context.store.journal.unrevealed(
        stored.id, stored.revision - _SEALED_WITHIN, 5 * _MOST_SEALED, stored.scene
    )
    # Beneath plain text there are five rows of five, for these, the menus, Go to and End fight.
    room = 5 * (4 - len(panel.menus)) - len(panel.buttons) - 1 if look_of(stored) == "plain" else _MOST_SEALED
    mine = [row for row in sealed if row.fight >= context.game.fights and owns_secret(context.caller, row)]
    for number, row in enumerate(mine[: max(1, min(room, _MOST_SEALED))], 1):
        label = "Reveal" if number == 1 else f"Reveal {number}"
        line = Line(f"{label}: {row.entry.titles.revealed}", keep=True)
        panel.add([line, Button(label, Reveal(revision=row.revision))])
    panel.add([Button("End fight", EndFight(), "danger", aside=True)] if fight else [])
    return panel


def _between_fights(view: View) -> Iterator[Button]:
    if view.foes:
        yield START_FIGHT._replace(tone="main")
        yield from (Button("Forecast", ShowForecast()), Button("Surprise", AskSurprise()))
    yield _ADD_FOES._replace(tone="plain" if view.foes else "main")
    if view.party:
        yield Button("Rest", WhichRest(), aside=bool(view.foes))
        yield Button("Award XP", AwardForm(), aside=bool(view.foes))


def _by_hand(context: RequestContext, shown: Chosen, page: int) -> Iterator[Menu | Button]:
    """Between fights, these buttons take the place of the others while someone is chosen."""
    everyone = _everyone(context.view)
    if not everyone:
        return
    chosen = _chosen(everyone, shown)
    yield Menu(_WHO, "Who", page_of(everyone, chosen, page), GmScreen(page=page), MOST_OPTIONS)
    effects = [
        MenuOption(label, str(alike[0][1].id), "On " + names.listed((one.name for one, _ in alike), most=3))
        for label, alike in _effects(context, chosen).items()
    ]
    if effects:
        yield Menu(_ENDING, "End an effect", page_of(effects, (), page), EndEffect())
    if chosen or context.game.fight:
        yield from (Button(title, ChangeForm(change=change)) for change, title in _TITLES.items())
    if chosen:
        first = targeting.find_all(dry_play(context), named(context.view, chosen) or (), hidden_too=True)[0]
        yield from [] if chosen[1:] else [Button("Sheet", ShowSheet(who=first.id, page=0))]
        yield from [] if context.game.fight else [BACK]
    if max(len(everyone), len(effects)) > MOST_OPTIONS:
        yield Button("More", GmScreen(page=page + 1))


def _due(view: View) -> Pieces:
    if (fight := view.game.fight) is None:
        return
    if reminder := lurking(view.game):
        yield from describe(reminder, view)
        for one in [one for one in view.foes if one.hidden and one.standing][:_MOST_HIDDEN]:
            yield Button(f"Act: {one.name}", Aim(actor=one.id, page=0))
    if fight.morale.due:
        yield from describe(MoraleDue(fight.morale.due), view)
    if saving := saves_due(view.combatants):
        yield Line(f"A saving throw is due from {names.listed(one.name for one in saving)}.", keep=True)
    if any(one.foe for one in saving):
        yield Button("Roll foes' saves", RollSaves(), "main")


def _everyone(view: View) -> list[MenuOption]:
    """Groups first, then the party, then the foes with the downed last."""
    return combatant_options(view, view.party + sorted(view.foes, key=lambda one: not one.standing), groups=True)


def _chosen(everyone: Sequence[MenuOption], inputs: Chosen) -> list[str]:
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
