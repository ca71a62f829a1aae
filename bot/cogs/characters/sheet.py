"""My character: finding whose sheet is meant."""

from dataclasses import dataclass

from bot.cogs.characters.form import JOIN, CharacterForm
from bot.cogs.sheets.panel import ShowSheet
from bot.commands.forms import dry_play
from bot.replies.board import HUBS
from bot.replies.reply import Button, Line, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from rules.core import names, targeting


@dataclass(frozen=True, kw_only=True)
class MySheet(ServiceRequest):
    """The sheet of the named character, or else of the caller's own. A GM who has none gets the party's first."""

    tag = "char.mine"
    command = "/char show"

    name: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        play, game, caller = dry_play(context), context.game, context.caller
        if self.name is not None:
            return await ShowSheet(who=targeting.find(play, self.name, game.characters, "character").id).serve(context)
        waiting = [one for one in names.exact(caller.name, game.characters) if one.player is None]
        likely = [targeting.own(play), targeting.usual(game, caller), *(game.party + game.characters) * caller.gm]
        if one := next((one for one in likely if one and not one.foe), None):
            return await ShowSheet(who=one.id).serve(context)
        if waiting:
            reply = await ShowSheet(who=waiting[0].id).serve(context)
            reply.private.add([Line("Nobody plays them yet. If that is you, tap Join.", "hint"), JOIN])
            return reply
        if caller.gm:
            return private(Line("Nobody has joined yet."), Button("Add a character", CharacterForm(new=True), "main"))
        return private(Line("You have no character here yet."), JOIN)


HUBS["character"] = MY_CHARACTER = Button("My character", MySheet())
