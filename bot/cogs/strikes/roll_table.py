"""/rules table: a roll table is pasted, previewed beside the present one, and then adopted with a tap."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from bot.cogs.encounters.commands import encounter_names
from bot.cogs.encounters.requests import encounters_of, find_encounter
from bot.cogs.rules.comparison import comparison
from bot.cogs.strikes.teaching import rules_card
from bot.commands.forms import OpenForm, SaveForm, refuse_text, show_form
from bot.commands.slash import Option, slash
from bot.replies.phrases import CHANGED
from bot.replies.reply import MOST_OPTIONS, Button, Field, Form, Line, Menu, MenuOption, Pieces, Reply, private
from bot.service.button_ids import button_id, number_of
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.playing import play
from bot.service.questions import Answer, kept_request
from bot.store.records import Asked
from rules.actions.game import AdoptRules, settings_with
from rules.core.action import Ref, Request, Right
from rules.core.game import Game
from rules.core.names import fold, listed, quoted
from rules.errors import RuleError
from rules.systems import system_of
from rules.systems.strikes.house_rules import CRIT_MULTIPLIER, CRITICAL_MISS_SAVE, STRIKE_TABLE, SWEET_SPOT, HouseRules
from rules.systems.strikes.roll_table import read_roll_table, runs
from rules.systems.strikes.system import Strikes

_ROWS, _ENCOUNTER = STRIKE_TABLE.name, "encounter"
_NUMBERS = {
    CRIT_MULTIPLIER: "A crit multiplies its strike by",
    SWEET_SPOT: "A chain goes on at this roll or more",
    CRITICAL_MISS_SAVE: "No Critical Miss at this second roll or more",
}


def _check_system(game: Game) -> None:
    if game.system != Strikes.name:
        raise RuleError(f"Only Strikes has a roll table, and this game plays {system_of(game).title}.")


def _rows(game: Game) -> str:
    return "\n".join(str(row) for row, _ in runs(STRIKE_TABLE.of(game)))


def _second_rolls(old: HouseRules, new: HouseRules) -> Pieces:
    """On another die the same numbers are other chances, which a pasted table does not show."""
    chances = (
        ("a chain going on", old.chain_chance, new.chain_chance, old.sweet_spot != new.sweet_spot),
        (
            "a Critical Miss after a critical fail",
            old.critical_miss_chance,
            new.critical_miss_chance,
            old.critical_miss_save != new.critical_miss_save,
        ),
    )
    moved = [f"{what} {was:.0%} → {now:.0%}" for what, was, now, set_too in chances if was != now and not set_too]
    if moved and old.die != new.die:
        yield Line(
            f"This die changes the chance of {' and of '.join(moved)}. To set those rolls, tap Change it.", "hint"
        )


def _present(game: Game) -> dict[str, str]:
    return {_ROWS: STRIKE_TABLE.text(game), **{setting.name: setting.text(game) for setting in _NUMBERS}}


@dataclass(frozen=True, kw_only=True)
class RollTableForm(OpenForm):
    """The form that holds the present table, with the numbers that go with its die."""

    tag = "rules.form"
    command = "/rules table"
    right = Right.GM

    encounter: Ref | None = None

    async def serve(self, context: RequestContext) -> Reply:
        _check_system(game := context.game)
        fields = (
            Field(_ROWS, "A row for each roll of the die", _rows(game), "3-4 = 2 strikes", required=True, long=True),
            *(Field(setting.name, label, setting.text(game), setting.default) for setting, label in _NUMBERS.items()),
        )
        found = None if self.encounter is None else await find_encounter(context, self.encounter)
        form = Form("The roll table", fields, SendTable(encounter=number_of(found.name) if found else None))
        return await show_form(form, self, context, edits=True)


@dataclass(frozen=True, kw_only=True)
class SendTable(SaveForm):
    tag = "rules.send"
    right = Right.GM

    encounter: Ref | None = None

    def opener(self) -> RollTableForm:
        return RollTableForm(encounter=self.encounter)

    def request(self, context: RequestContext) -> Request:
        edits, sent = self.edits(context), context.invocation.inputs
        typed = {name: "".join(sent[name]).strip() or "default" for name in sent if name in edits}
        return Preview(typed=typed, encounter=self.encounter)


@dataclass(frozen=True, kw_only=True)
class PasteTable(ServiceRequest):
    """The rows, typed into the command. A refusal hands them back."""

    command = "/rules table"
    right = Right.GM
    writes = True

    rows: str
    encounter: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        try:
            return await Preview(typed={_ROWS: self.rows}, encounter=self.encounter).serve(context)
        except RuleError as refusal:
            _check_system(context.game)
            return await refuse_text(context, refusal, RollTableForm(draft=((_ROWS, (self.rows,)),)))


@dataclass(frozen=True, kw_only=True)
class Preview(ServiceRequest):
    """Show what these settings would do. They wait in a question, whose answers adopt them or open their form."""

    command = "/rules table"
    right = Right.GM
    writes = True

    typed: Mapping[str, str]
    encounter: Ref | None = None

    async def serve(self, context: RequestContext) -> Reply:
        _check_system(old := context.game)
        new = replace(old, settings=settings_with(old, self.typed))
        encounter = None if self.encounter is None else await find_encounter(context, self.encounter)
        rows = self.typed.get(_ROWS, "default")
        unread = () if fold(rows) == "default" else read_roll_table(rows)[1]
        same = new.settings == old.settings
        reply = private(
            Line("No change: these are the present rules" if same else "Preview: not adopted yet", "headline")
        )
        reply.private.add(rules_card(new, old))
        reply.private.add([] if same else [Line(f"{CHANGED} differs from the present rules.", "hint")])
        reply.private.add(_second_rolls(HouseRules.of(old), HouseRules.of(new)))
        if unread:
            reply.private.add([Line(f"Not a row, so left out: {listed(map(quoted, unread), most=4)}.", "warning")])
        stored, adopt = context.next_revision(), Adopt(typed=self.typed, over=_present(old))
        shown = {**self.typed, _ROWS: _rows(new)}
        again = RollTableForm(
            draft=tuple((name, (text,)) for name, text in shown.items()),
            encounter=number_of(encounter.name) if encounter else None,
        )
        choices = ("Adopt", button_id(adopt, stored)), ("Change it", button_id(again, stored))
        await context.commit(None, asked=Asked(context.invocation.member, "Adopt these rules?", choices))
        reply.private.add([] if same else [Button("Adopt", Answer(question=stored.revision, choice=0), "main")])
        reply.private.add([Button("Change it", Answer(question=stored.revision, choice=1))])
        if prepared := list((await encounters_of(context)).values())[:MOST_OPTIONS]:
            options = tuple(MenuOption(one.name, str(number_of(one.name)), chosen=one == encounter) for one in prepared)
            reply.private.add(
                [Menu(_ENCOUNTER, "Forecast an encounter", options, PreviewAgain(question=stored.revision))]
            )
        reply.afterwards = lambda: comparison(context, old, new, encounter)
        return reply


@dataclass(frozen=True, kw_only=True)
class PreviewAgain(Submit):
    """A choice in a preview's menu of encounters."""

    tag = "rules.again"
    command = "/rules table"
    right = Right.GM

    question: int
    typed: Mapping[str, str] | None = None  # never in the menu's id; `restored` fills it in

    async def restored(self, context: RequestContext) -> "PreviewAgain":
        adopt = await kept_request(context, self.question)
        assert isinstance(adopt, Adopt)
        return replace(self, typed=adopt.typed)

    def request(self, context: RequestContext) -> Preview:
        return Preview(typed=self.typed or {}, encounter=int(context.invocation.typed(_ENCOUNTER) or 0))


@dataclass(frozen=True, kw_only=True)
class Adopt(ServiceRequest):
    """Adopt what a preview showed. If the rules have changed since, that is no longer true, so it previews anew."""

    tag = "rules.take"
    command = "/rules table"
    right = Right.GM
    writes = True

    typed: Mapping[str, str]
    over: Mapping[str, str]

    async def serve(self, context: RequestContext) -> Reply:
        _check_system(context.game)
        if self.over == _present(context.game):
            return await play(context, AdoptRules(settings=self.typed))
        reply = await Preview(typed=self.typed).serve(context)
        reply.private.written.insert(
            1, Line("The rules have changed since that preview, so here is a new one.", "warning")
        )
        return reply


@slash("rules table")
def table(
    rows: Annotated[
        str | None, Option("Such as 1 = miss; 2-5 = 1 strike; 6 = crit / 3 strikes. By default a form")
    ] = None,
    encounter: Annotated[
        str | None, Option("An encounter to forecast; by default the foes in play", encounter_names)
    ] = None,
) -> Request:
    """GM: try a new roll table for Strikes, see what it does, and adopt it"""
    return RollTableForm(encounter=encounter) if rows is None else PasteTable(rows=rows, encounter=encounter)
