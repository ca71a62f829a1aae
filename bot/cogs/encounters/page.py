"""Encounters on the GM's panel: choosing, preparing, forecasting and starting them."""

from dataclasses import dataclass

from bot.cogs.encounters.replies import MOST_DETAILED, band_name, encounter_lines
from bot.cogs.encounters.requests import (
    AddToEncounter,
    RemoveEncounter,
    StartEncounter,
    encounters_of,
    find_encounter,
    sheets_of,
    start_button,
)
from bot.cogs.foes.form import foe_fields, how_many
from bot.cogs.gm.panel import FromPanel, GmScreen, gm_page, redraw
from bot.cogs.odds.forecast import ShowForecast
from bot.cogs.sheets.fields import sheet_edit
from bot.commands.forms import FormAbout, OpenForm, SaveForm, show_form
from bot.commands.menus import page_of
from bot.commands.panels import Chosen, one_of
from bot.replies.reply import MOST_OPTIONS, Button, Field, Form, Line, Menu, MenuOption, Message, Reply
from bot.service.button_ids import number_of
from bot.service.context import RequestContext
from rules.actions.foes import SaveFoe
from rules.core import names
from rules.core.action import Request, Right
from rules.core.game import Game
from rules.core.library import Encounter
from rules.core.sheet import Sheet
from rules.powers.system import System

_ENCOUNTER, _FOE = "encounter", "foe"


def _foes(encounter: Encounter) -> str:
    return names.listed(map(band_name, encounter.foes), most=4) or "damaged"


@gm_page("encounters", "Encounters", "Prepare one in secret, forecast it and start it")
async def _encounters(context: RequestContext, chosen: Chosen, page: int) -> Message:
    known = {str(number_of(one.name)): one for one in (await encounters_of(context)).values()}
    panel, value = Message(), one_of(chosen, _ENCOUNTER)
    if options := [MenuOption(one.name, value, _foes(one)) for value, one in known.items()]:
        panel.add([Menu(_ENCOUNTER, "Encounter", page_of(options, [value], page), GmScreen(page=page))])
    if encounter := known.get(value):
        number = int(value)
        panel.add(encounter_lines(context.view, encounter, await sheets_of(context, encounter)))
        if encounter.foes[1:]:
            bands = tuple(MenuOption(band_name(band), str(number_of(band.name))) for band in encounter.foes)
            panel.add([Menu(_FOE, "Take out a foe", bands, Drop(encounter=number, foe=True))])
        start = start_button(context.game, encounter)._replace(request=Start(encounter=number))
        panel.add([start, Button("Forecast", ShowForecast(encounter=number))])
        panel.add([Button("Add foes", EncounterForm(encounter=number))])
        panel.add([Button("Remove", Drop(encounter=number), "danger", aside=True), _NEW._replace(aside=True)])
        return panel
    panel.add([Line("Encounters", "headline")])
    for one in list(known.values())[:MOST_DETAILED]:
        panel.add([Line(f"{one.name}: {_foes(one)}", short=one.name, small=_foes(one))])
    if rest := options[MOST_DETAILED:]:
        panel.add([Line(f"And {len(rest)} more, in the menu.", "hint")])
    if not known:
        panel.add([Line("An encounter is a list of foes that you prepare in secret, and bring in with a tap.")])
    panel.add([_NEW._replace(tone="main")])
    panel.add([Button("More", GmScreen(page=page + 1))] if options[MOST_OPTIONS:] else [])
    return panel


@dataclass(frozen=True, kw_only=True)
class Start(FromPanel):
    """Brings an encounter's foes in, and turns to the page that shows them."""

    tag = "encounter.go"

    encounter: int

    def consumes(self, game: Game, system: System) -> object:
        return StartEncounter(name=self.encounter).consumes(game, system)

    def request(self, context: RequestContext) -> Request:
        return StartEncounter(name=self.encounter)

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "table")


@dataclass(frozen=True, kw_only=True)
class Drop(FromPanel):
    """Removes an encounter, or only the `foe` that its menu has."""

    tag = "encounter.drop"

    encounter: int
    foe: bool = False

    def request(self, context: RequestContext) -> Request:
        foe = int(context.invocation.typed(_FOE) or 0) if self.foe else None
        return RemoveEncounter(name=self.encounter, foe=foe)


@dataclass(frozen=True, kw_only=True)
class EncounterForm(FormAbout):
    """Foes for an encounter, or for a new one."""

    tag = "encounter.form"
    command = AddToEncounter.command
    right = Right.GM

    encounter: int | None = None

    async def show(self, context: RequestContext) -> Reply:
        if self.encounter is None:
            name, *others = foe_fields(context.view, self, basics=1)
            called = Field("called", "The encounter's name", example="Ambush at the ford", required=True)
            title, fields = "New encounter", (called, name._replace(label="Its first foe"), *others)
        else:
            found = await find_encounter(context, self.encounter, damaged_too=True)
            name, count, *others = foe_fields(context.view, self)
            title, fields = f"Foes for {found.name}", (name, count._replace(label="How many of them in all"), *others)
        return await show_form(Form(title, fields, SaveEncounter(encounter=self.encounter)), self, context)


_NEW = Button("New encounter", EncounterForm())


@dataclass(frozen=True, kw_only=True)
class SaveEncounter(SaveForm):
    tag = "encounter.save"
    command = AddToEncounter.command
    right = Right.GM

    encounter: int | None = None

    def opener(self) -> OpenForm:
        return EncounterForm(encounter=self.encounter)

    def request(self, context: RequestContext) -> Request:
        typed = context.invocation.typed
        foe = SaveFoe(name=typed("name"), edit=sheet_edit(context, self.edits(context), Sheet()))
        return AddToEncounter(name=self.encounter or typed("called") or "", foe=foe, count=how_many(context))

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        number = self.encounter or number_of(names.tidy(context.invocation.typed("called") or ""))
        await redraw(context, reply, "encounters", encounter=str(number))
