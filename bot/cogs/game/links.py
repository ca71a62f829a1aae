"""One game in several channels."""

from dataclasses import dataclass, replace

from bot.replies.reply import Line, Reply, public
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation
from bot.store import links
from bot.store.errors import Conflict
from bot.store.records import Link, LinkKind, Stored
from bot.store.store import Store
from rules.core.scenes import scene_of, with_scene
from rules.errors import RuleError

MAX_LINKS = 50
_KINDS: tuple[LinkKind, LinkKind] = ("link", "scene")
ONE_CHANNEL = "The terminal has one channel, so it has no links and no scenes."


@dataclass(frozen=True)
class Channel:
    """A channel of the same server, as a command's option names it."""

    id: int
    name: str
    parent: int | None = None  # for a thread that plays its channel's game unless it has another
    seen: bool = True  # by the caller

    async def game(self, store: Store) -> Stored:
        """The game that is played there."""
        found = await store.load(await links.game_in(store, self.id))
        if found.revision or self.parent is None:
            return found
        return await store.load(await links.game_in(store, self.parent))


def server_of(invocation: Invocation) -> int:
    """Refuses in the terminal."""
    if invocation.server is None:
        raise RuleError(ONE_CHANNEL)
    return invocation.server


async def game_to_join(context: RequestContext, channel: Channel, deed: str) -> Stored:
    """The game of another channel, for this one to play. Refuses if that would hide a game that is played here."""
    store, invocation, caller = context.store, context.invocation, context.caller
    server_of(invocation)
    here = invocation.channel
    if channel.id == here:
        raise RuleError("That is this channel. Name the one whose game you want to play here.")
    if (await store.load(here)).revision:
        raise RuleError(
            "This channel has a game of its own, which a link or a scene never replaces. Use another channel, or have "
            "its GM run /game export and /game delete here first."
        )
    if (link := await links.link_of(store, here)) and link.kind == "scene":
        raise RuleError("This channel is already a scene of a game. /game unlink parts them.")
    if link and link.kind == "link":
        raise RuleError("This channel is already linked to a game. /game unlink ends that.")
    if not (caller.gm or caller.no_gm or invocation.manager):
        raise RuleError(
            "This thread plays its channel's game. Only a GM of that game, or a member with Manage Server, can "
            "link it to another."
        )
    return await other_game(context, channel, deed)


async def other_game(context: RequestContext, channel: Channel, deed: str) -> Stored:
    """The game of another channel. Refuses anyone but its GMs."""
    if not channel.seen:
        raise RuleError("You cannot see that channel, so you cannot link to it.")
    target = await channel.game(context.store)
    # One refusal for all of these, so that it tells nobody whether there is a game.
    if (
        target.server not in (context.invocation.server, None)
        or not replace(context, stored=target, place=None).caller.gm
    ):
        raise RuleError(f"{deed} takes a GM of a game in #{channel.name}, and you are not one.")
    return target


@dataclass(frozen=True, kw_only=True)
class LinkGame(ServiceRequest):
    """Have this channel play the game of another. It is never stored, so it has no tag."""

    command = "/game link"
    needs_game = False
    writes = True

    channel: Channel

    async def serve(self, context: RequestContext) -> Reply:
        store, invocation, name = context.store, context.invocation, f"#{self.channel.name}"
        target = await game_to_join(context, self.channel, "Linking")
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


@dataclass(frozen=True, kw_only=True)
class UnlinkGame(ServiceRequest):
    """Stop playing another channel's game here. The game itself is left as it is."""

    command = "/game unlink"
    for_outsiders = True
    needs_game = False
    writes = True

    async def serve(self, context: RequestContext) -> Reply:
        store, invocation, game = context.store, context.invocation, context.stored.id
        server_of(invocation)
        linked, scenes = [await links.linked_channels(store, game, kind) for kind in _KINDS]
        if invocation.channel not in linked and invocation.parent in await links.linked_channels(store, game, "forum"):
            return await self._unlink_forum(context)
        if invocation.channel not in linked + scenes:
            if invocation.parent in linked + scenes:
                raise RuleError("This thread follows its channel's link. Run /game unlink in the channel.")
            raise RuleError("This channel is not linked to another. Run /game unlink where /game link was run.")
        self._check_right(context)
        others = [channel for channel in (game, *linked, *reversed(scenes)) if channel != invocation.channel]
        for channel in others:
            if await invocation.exists(channel):
                break
        else:
            raise RuleError(
                "This is the game's last channel, so unlinking would lose it. Link another first, or use /game delete."
            )
        board = await store.board(context.stored.key)
        if invocation.channel in scenes:
            return await self._part_from_scene(context, board)
        await links.unlink(store, invocation.channel)
        context.committed = True
        reply = public(
            Line("This channel is no longer linked", "headline"),
            Line(f"Unlinked by {invocation.name}. The game goes on, whole, in its other channels."),
        )
        if board and board[0] not in others:
            await store.set_board(context.stored.key, None)
            reply.dead_boards.append(board)
            reply.public.add([Line("The fight goes on too: /board in one of them puts its board there.", "hint")])
        return reply

    def _check_right(self, context: RequestContext) -> None:
        if not (context.caller.gm or context.invocation.manager):
            raise RuleError("Only a GM, or a member with Manage Server, can unlink a channel.")

    async def _unlink_forum(self, context: RequestContext) -> Reply:
        self._check_right(context)
        await links.unlink(context.store, context.invocation.parent or 0)
        context.committed = True
        return public(
            Line("New posts in this forum are no longer scenes", "headline"),
            Line(f"Changed by {context.invocation.name}. Those that are scenes already stay so."),
        )

    async def _part_from_scene(self, context: RequestContext, board: tuple[int, int] | None) -> Reply:
        """The scene stays in the game. An open one waits, with its fight, for another place."""
        stored, reply = context.stored, public(Line("This place is no longer a scene of that game", "headline"))
        whole, scene = stored.game, scene_of(stored.game, stored.scene)
        if scene.channel and not scene.closed:
            idle = not (scene.foes or scene.fight)
            whole = with_scene(whole, stored.scene, replace(scene, channel=scene.channel * idle, closed=idle))
        if scene.foes or scene.fight:
            reply.public.add([Line("Its foes and fight wait. In a new thread, /scene list offers to carry on.")])
        context.place, context.links = None, (Link(stored.id, context.invocation.channel, None),)
        await context.commit(None, whole)
        reply.dead_boards += filter(None, [board])
        return reply
