"""/rules show and /rules word. The roll table belongs to Strikes, whose cog has /rules table."""

from dataclasses import dataclass
from typing import Annotated

from bot.commands import suggest
from bot.commands.slash import Option, slash
from bot.replies.phrases import CHANGED
from bot.replies.presenter import presenter
from bot.replies.reply import Line, Pieces, Reply, describe, private
from bot.service.context import RequestContext, ServiceRequest
from rules.actions.game import RulesAdopted
from rules.actions.words import DefineWord
from rules.core.settings import LOOK, TURN_PINGS
from rules.core.view import View
from rules.dnd4e.conditions import STATES
from rules.powers.effects import in_words
from rules.systems import system_of

_NO_RULES = (LOOK.name, TURN_PINGS.name)


@dataclass(frozen=True, kw_only=True)
class ShowRules(ServiceRequest):
    """This game's rules on one card."""

    tag = "rules.show"
    command = "/rules show"

    async def serve(self, context: RequestContext) -> Reply:
        return private(*this_games_rules(context.view))


def this_games_rules(view: View) -> Pieces:
    yield Line(f"This game's rules: {system_of(view.game).title}", "headline")
    yield from _card(view)


def _card(view: View) -> Pieces:
    game, look, system = view.game, presenter(view), system_of(view.game)
    changed = [name for name in game.settings if name in system.own_settings and name not in _NO_RULES]
    yield from look.rules(game)
    for name, setting in system.own_settings.items():
        if name in changed and name not in look.stated_settings:
            yield Line(f"{CHANGED} {setting.label} is {setting.text(game)} (was {setting.default}): {setting.about}")
        elif setting in system.settings and not look.stated_settings:
            yield Line(f"{setting.label} is {setting.default}: {setting.about}")
    yield from [Line("The table's own words", "headline", section="working")] if game.words else []
    for word, meaning in sorted(game.words.items()):
        yield Line(f"{CHANGED} {word} means {in_words(game, meaning)}")
    key = f"{CHANGED} differs from the published rules." if changed or game.words else "These are the published rules."
    yield Line(f"{key} /help {system.name} teaches the rest, and /help rules how to change them.", "hint")


@describe.register
def _adopted(event: RulesAdopted, view: View) -> Pieces:
    yield Line("The table has new rules", "headline")
    yield from _card(view)


@slash("rules show")
def show() -> ShowRules:
    """See this game's rules, and what differs from the published ones"""
    return ShowRules()


def _words(typing: suggest.Typing) -> list[str]:
    return [*typing.context.game.words, *STATES]


_MEANINGS = suggest.working(
    *("ongoing d4", "regen d6", "advantage", "disadvantage", "+1 attack", "-1 attack", "+1 defences", "+1 strike"),
    *("-1 strike", "armor 2", "+2 damage", "+1d6 damage", "double damage", "half damage", "stunned", "none"),
)


@slash("rules word")
def word(
    name: Annotated[str, Option("The word, such as bleeding", suggest.one(_words))],
    means: Annotated[
        str | None, Option("Conditions, such as ongoing d4, -1 strike; none removes it", suggest.several(_MEANINGS))
    ] = None,
) -> DefineWord:
    """GM: give the table a condition of its own"""
    return DefineWord(name=name, means=means)
