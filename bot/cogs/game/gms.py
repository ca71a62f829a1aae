"""Who runs the game."""

from dataclasses import dataclass, replace
from math import ceil

from bot.replies.reply import Line, Reply, public
from bot.service.context import RequestContext, ServiceRequest
from bot.store.records import LOST_GMS, Gm
from rules.core.names import counted, listed
from rules.errors import RuleError

MAX_GMS = 25


async def check_trial(context: RequestContext, deed: str) -> None:
    """Refuse a GM who has only just taken over what others were playing."""
    if ends := await context.trial_ends():
        hours = counted(ceil((ends - context.clock()) / 3600), "hour")
        wait = f"You can in {hours}." if context.stored.gms else "/game start makes you its GM."
        raise RuleError(f"Others played this game first. To {deed}, you need Manage Server or a day as GM. {wait}")


@dataclass(frozen=True, kw_only=True)
class ChangeGms(ServiceRequest):
    """Add or remove a GM."""

    tag = "game.gm"
    needs_game = False
    command = "/game gm"
    writes = True

    who: Gm
    remove: bool = False

    async def serve(self, context: RequestContext) -> Reply:
        if not (context.caller.gm or context.invocation.manager):
            cure = "/game start makes you this game's first GM." if context.caller.no_gm else "Ask one of them."
            raise RuleError(f"Only a GM, or a member with Manage Server, can change the GMs. {cure}")
        others = tuple(gm for gm in context.gms if (gm.id, gm.role) != (self.who.id, self.who.role))
        known = tuple(gm for gm in others if gm not in LOST_GMS)
        name = f"The role {self.who.name}" if self.who.role else self.who.name
        if self.remove == (others == context.gms):
            raise RuleError(f"{name} is {'not' if self.remove else 'already'} a GM here.")
        if self.remove and not known:
            raise RuleError(f"{name} is the last GM. Add another with /game gm first.")
        if len(others) >= MAX_GMS:
            raise RuleError(f"A game has at most {MAX_GMS} GMs. Remove one, or add a role instead.")
        ends = await context.trial_ends()
        if any(gm.trial_ends < ends for gm in context.gms if gm not in others):
            await check_trial(context, "remove that GM")
        # A new GM shares the trial of whoever adds them, or a friend could do the deleting.
        context.gms = known if self.remove else (*known, replace(self.who, trial_ends=ends))
        reply = public(
            Line(f"{name} is {'no longer' if self.remove else 'now'} a GM", "headline"),
            Line(f"Changed by {context.invocation.name}. GMs: {listed(gm.name for gm in context.gms)}."),
        )
        await context.commit(context.journal_entry(self, reply.public))
        return reply
