"""House rules on the GM's panel: the settings, the table's own words, and a system's own rules."""

from dataclasses import dataclass
from typing import Any

from bot.cogs.gm.panel import BACK, FromPanel, GmScreen, gm_page, redraw
from bot.cogs.rules.commands import this_games_rules
from bot.cogs.rules.comparison import ChangeAndCompare
from bot.commands.forms import OpenForm, SaveForm, Unchanged, show_form
from bot.commands.menus import page_of
from bot.commands.panels import Chosen, one_of
from bot.replies.phrases import glossary
from bot.replies.presenter import presenter
from bot.replies.reply import MOST_OPTIONS, Button, Field, Form, Line, Menu, MenuOption, Message, Pieces, Reply
from bot.service.context import RequestContext
from rules.actions.game import ChangeSetting
from rules.actions.words import DefineWord
from rules.core.action import Request, Right
from rules.core.game import Game
from rules.core.settings import Setting
from rules.dnd4e.conditions import written
from rules.errors import RuleError
from rules.powers.effects import in_words
from rules.systems import system_of

_SETTING, _WORD = "setting", "word"


def _meaning(game: Game, word: str) -> str:
    return ", ".join(map(written, game.words.get(word, ())))


@gm_page("rules", "Rules", "House rules, settings and conditions of your own")
async def _rules(context: RequestContext, chosen: Chosen, page: int) -> Message:
    game, forms = context.game, presenter(context.view).rules_forms
    settings = {name: one for name, one in system_of(game).own_settings.items() if name not in forms}
    setting, word = settings.get(one_of(chosen, _SETTING)), one_of(chosen, _WORD)
    options = [MenuOption(one.label, name, f"{one.text(game)}: {one.about}") for name, one in settings.items()]
    words = [MenuOption(one, one, in_words(game, meaning)) for one, meaning in sorted(game.words.items())]
    setting_menu = Menu(_SETTING, "Change a setting", page_of(options, chosen.get(_SETTING, ())), GmScreen(page=0))
    word_menu = Menu(_WORD, "Change a condition", page_of(words, [word], page), GmScreen(page=page))
    if setting:
        return Message.of([*_setting(game, setting), setting_menu, BACK])
    if word in game.words:
        meaning = Line(f"{word} means {in_words(game, game.words[word])}", "headline")
        return Message.of([meaning, word_menu, Button("Change it", WordForm(edit=True), "main"), BACK])
    panel = Message.of([*this_games_rules(context.view), setting_menu, *([word_menu] if words else [])])
    panel.add(forms.values())
    panel.add([Button("Add a condition", WordForm())])
    panel.add([Button("More", GmScreen(page=page + 1))] if words[MOST_OPTIONS:] else [])
    return panel


def _setting(game: Game, setting: Setting[Any]) -> Pieces:
    now = setting.text(game)
    yield Line(f"{setting.label}: {now}", "headline")
    yield Line(f"{setting.about[0].upper()}{setting.about[1:]}. The default is {setting.default}.")
    yield from (Button(value, SetTo(value=value), "main") for value in setting.values if value != now)
    if not setting.closed:
        yield Button("Type a value", SettingForm(name=setting.name))


@dataclass(frozen=True, kw_only=True)
class SetTo(FromPanel):
    """Gives this value to the setting that the menu shows."""

    tag = "setting.to"

    value: str

    def request(self, context: RequestContext) -> Request:
        return ChangeAndCompare(change=ChangeSetting(name=context.invocation.typed(_SETTING), value=self.value))


@dataclass(frozen=True, kw_only=True)
class SettingForm(OpenForm):
    tag = "setting.form"
    command = ChangeSetting.command
    right = Right.GM

    name: str

    async def serve(self, context: RequestContext) -> Reply:
        setting = glossary(context.view).settings[self.name]
        value = Field("value", "Blank for the default", setting.text(context.game), ", ".join(setting.values))
        return await show_form(Form(setting.label, (value,), SaveSetting(name=self.name)), self, context)


@dataclass(frozen=True, kw_only=True)
class SaveSetting(SaveForm):
    tag = "setting.save"
    right = Right.GM

    name: str

    def opener(self) -> OpenForm:
        return SettingForm(name=self.name)

    def request(self, context: RequestContext) -> Request:
        value = context.invocation.typed("value") or "default"
        return ChangeAndCompare(change=ChangeSetting(name=self.name, value=value))

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "rules", setting=self.name)


@dataclass(frozen=True, kw_only=True)
class WordForm(OpenForm):
    """A new word, or with `edit` the one that the menu shows."""

    tag = "word.form"
    command = DefineWord.command
    right = Right.GM

    edit: bool = False

    async def serve(self, context: RequestContext) -> Reply:
        word = (context.invocation.typed(_WORD) or "") if self.edit else ""
        label = "What it does. Clear it to remove it" if self.edit else "What it does"
        fields = (
            Field("name", "Its name, which it keeps" if self.edit else "Its name", word, "bleeding", required=True),
            Field("means", label, _meaning(context.game, word), "ongoing d4, half damage", required=not self.edit),
        )
        return await show_form(Form("A condition of your own", fields, SaveWord()), self, context, edits=self.edit)


@dataclass(frozen=True, kw_only=True)
class SaveWord(SaveForm):
    tag = "word.save"
    right = Right.GM

    def opener(self) -> OpenForm:
        return WordForm(edit=self.is_edit)

    def request(self, context: RequestContext) -> Request:
        edits, typed = self.edits(context), context.invocation.typed
        if self.is_edit and not edits:
            return Unchanged()
        if self.is_edit and "name" in edits:
            raise RuleError(f"A condition keeps its name. Put back {edits.before('name')}, or add another.")
        return DefineWord(name=typed("name") or "", means=typed("means") or "none")

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "rules")
