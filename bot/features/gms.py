"""Who runs the game."""

from dataclasses import dataclass

from bot.render.reply import Line, Reply, public
from bot.service.context import RequestContext, ServiceRequest
from bot.store.records import LOST_GMS, Gm
from rules.core.names import listed
from rules.errors import RuleError

MAX_GMS = 25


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
        context.gms = known if self.remove else (*known, self.who)
        reply = public(
            Line(f"{name} is {'no longer' if self.remove else 'now'} a GM", "headline"),
            Line(f"Changed by {context.invocation.name}. GMs: {listed(gm.name for gm in context.gms)}."),
        )
        await context.commit(context.journal_entry(self, reply.public))
        return reply
