"""One game in several channels."""

from dataclasses import dataclass, replace

from bot.replies.reply import Line, Reply, public
from bot.service.context import Invocation, RequestContext, ServiceRequest
from bot.store import links
from bot.store.errors import Conflict
from bot.store.records import Stored
from rules.errors import RuleError

MAX_LINKS = 50
ONE_CHANNEL = "The terminal has one channel, so there is nothing to link or unlink."


@dataclass(frozen=True)
class Channel:
    """A channel of the same server, as a command's option names it."""

    id: int
    name: str
    parent: int | None = None  # for a thread that plays its channel's game unless it has another
    seen: bool = True  # by the caller


def _server_of(invocation: Invocation) -> int:
    if invocation.server is None:
        raise RuleError(ONE_CHANNEL)
    return invocation.server


@dataclass(frozen=True, kw_only=True)
class LinkGame(ServiceRequest):
    """Have this channel play the game of another. It is never stored, so it has no tag."""

    command = "/game link"
    needs_game = False
    writes = True

    channel: Channel

    async def serve(self, context: RequestContext) -> Reply:
        store, invocation, name = context.store, context.invocation, f"#{self.channel.name}"
        server = _server_of(invocation)
        await self._check_here(context)
        if not self.channel.seen:
            raise RuleError("You cannot see that channel, so you cannot link to it.")
        target = await self._target(context)
        # One refusal for all of these, so that it tells nobody whether there is a game.
        if target.server not in (server, None) or not replace(context, stored=target).caller.gm:
            raise RuleError(f"Linking takes a GM of a game in {name}, and you are not one.")
        if target.id == context.stored.id:
            raise RuleError(f"This thread already plays the game of {name}.")
        if len(await links.linked_channels(store, target.id)) >= MAX_LINKS:
            raise RuleError(f"A game has at most {MAX_LINKS} linked channels. Run /game unlink in one of them.")
        try:
            await links.link(store, invocation.channel, target)
        except Conflict:
            raise RuleError(f"The game of {name} has just been deleted or replaced. Try again.") from None
        context.committed = True
        players = {
            "unknown": "Only GMs can play here, as the bot cannot tell who sees the game's own channel.",
            "gone": "Its GMs and players can play here.",
        }.get(await invocation.access(target.id), "GMs can play here, and so can whoever sees the game's own channel.")
        return public(
            Line(f"This channel now plays the game of {name}", "headline"),
            Line(f"Linked by {invocation.name}. The party, log, GMs and undo are the same in both."),
            Line(f"{players} Everyone here reads the replies. /game unlink ends the link.", "hint"),
        )

    async def _check_here(self, context: RequestContext) -> None:
        """Refuse if linking would hide a game that is played here."""
        here, caller = context.invocation.channel, context.caller
        if self.channel.id == here:
            raise RuleError("That is this channel. Name the one whose game you want to play here.")
        if (await context.store.load(here)).revision:
            raise RuleError(
                "This channel has a game of its own, which a link never replaces. Link another channel, or have its "
                "GM run /game export and /game delete here first."
            )
        if await links.game_in(context.store, here) != here:
            raise RuleError("This channel is already linked to a game. /game unlink ends that.")
        if not (caller.gm or caller.no_gm or context.invocation.manager):
            raise RuleError(
                "This thread plays its channel's game. Only a GM of that game, or a member with Manage Server, can "
                "link it to another."
            )

    async def _target(self, context: RequestContext) -> Stored:
        store = context.store
        target = await store.load(await links.game_in(store, self.channel.id))
        if target.revision or self.channel.parent is None:
            return target
        return await store.load(await links.game_in(store, self.channel.parent))


@dataclass(frozen=True, kw_only=True)
class UnlinkGame(ServiceRequest):
    """Stop playing another channel's game here. The game itself is left as it is."""

    command = "/game unlink"
    for_outsiders = True
    needs_game = False
    writes = True

    async def serve(self, context: RequestContext) -> Reply:
        store, invocation, game = context.store, context.invocation, context.stored.id
        _server_of(invocation)
        linked = await links.linked_channels(store, game)
        if invocation.channel not in linked:
            if invocation.parent in linked:
                raise RuleError("This thread follows its channel's link. Run /game unlink in the channel.")
            raise RuleError("This channel is not linked to another. Run /game unlink where /game link was run.")
        if not (context.caller.gm or invocation.manager):
            raise RuleError("Only a GM, or a member with Manage Server, can unlink a channel.")
        others = [channel for channel in (game, *linked) if channel != invocation.channel]
        for channel in others:
            if await invocation.exists(channel):
                break
        else:
            raise RuleError(
                "This is the game's last channel, so unlinking would lose it. Link another first, or use /game delete."
            )
        board = await store.board(game)
        await links.unlink(store, invocation.channel)
        context.committed = True
        reply = public(
            Line("This channel is no longer linked", "headline"),
            Line(f"Unlinked by {invocation.name}. The game goes on, whole, in its other channels."),
        )
        if board and board[0] not in others:
            await store.set_board(game, None)
            reply.dead_board = board
            reply.public.add([Line("The fight goes on too: /board in one of them puts its board there.", "hint")])
        return reply
