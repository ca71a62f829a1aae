"""The last page of the GM's panel: what is wanted now and then."""

from dataclasses import dataclass

from bot.cogs.characters.form import CharacterForm
from bot.cogs.counters.forms import AwardForm
from bot.cogs.foes.browsing import BrowseFoes
from bot.cogs.foes.paste import PasteForm
from bot.cogs.game.data import ExportGame
from bot.cogs.gm.panel import FromPanel, gm_page
from bot.cogs.log import ShowCampaign, ShowLog
from bot.cogs.sheets.forms import CheckForm
from bot.commands.panels import Chosen
from bot.replies.reply import Button, Line, Message
from bot.service.context import RequestContext
from rules.actions.game import StartGame
from rules.actions.morale import Morale
from rules.core.action import Choice, Question, Request
from rules.systems import SYSTEMS


@dataclass(frozen=True, kw_only=True)
class AskMorale(FromPanel):
    """A check that is not due changes nothing that could make its button stale, so an answer rolls it."""

    tag = "gm.morale"

    def request(self, context: RequestContext) -> Request:
        raise Question("Check whether the foes fight on?", [Choice("Roll morale", Morale())])


@gm_page("more", "More", "Checks, stat blocks, the log, exports and the system")
async def _more(context: RequestContext, chosen: Chosen, page: int) -> Message:
    game, panel = context.game, Message([Line("More", "headline")])
    panel.add([Button("Ask for a check", CheckForm())] if game.party else [])
    panel.add([Button("Morale", AskMorale()), Button("Award XP", AwardForm())] if game.fight else [])
    panel.add([Button("Add a character", CharacterForm(new=True))])
    panel.add([Button("Paste a stat block", PasteForm()), Button("Remembered foes", BrowseFoes())])
    panel.add([Button("Log", ShowLog()), Button("Past fights", ShowCampaign()), Button("Export", ExportGame())])
    others = (system for system in SYSTEMS.values() if not (game.fight or system.name == game.system))
    panel.add(Button(f"Play {system.title}", StartGame(playing=system.name), aside=True) for system in others)
    return panel
