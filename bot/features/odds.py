"""The odds of an attack, for the asker alone."""

from dataclasses import dataclass

from bot.features.time_limit import time_limit
from bot.render.odds import odds_reply
from bot.render.reply import Pieces, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.queues import render_in_thread
from rules.analysis.odds import weigh
from rules.core.action import Attack


@dataclass(frozen=True, kw_only=True)
class ShowOdds(ServiceRequest):
    """Work out an attack's exact odds, without rolling it."""

    tag = "odds"
    command = "/odds"
    heavy = True

    attack: Attack
    partners: str | None = None
    at_least: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        def pieces() -> Pieces:
            with time_limit("That is too much to work out in time. Use fewer dice, attackers or targets."):
                prospect = weigh(context.game, context.caller, self.attack, self.partners or (), self.at_least)
            return odds_reply(prospect, context.view)

        return Reply(private=await render_in_thread(pieces))
