"""Which game a channel, a thread or a post plays, and which of its scenes."""

from dataclasses import replace

from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation, Place
from bot.store.links import link_of
from bot.store.records import Link
from bot.store.store import Store
from rules.actions.game import StartGame
from rules.core.action import Request
from rules.errors import RuleError


def _place_of(channel: int, link: Link | None) -> Place:
    if link is None:
        return Place(channel)
    return Place(link.game, channel if link.kind == "scene" else None, linked=True)


async def place_of(store: Store, invocation: Invocation, request: Request | None = None) -> Place:
    """A thread plays its channel's game. /game start is how it gets one of its own."""
    here = invocation.channel
    link = await link_of(store, here)
    if link and link.kind != "thread":
        return _place_of(here, link)
    if invocation.parent is None or isinstance(request, StartGame) or (not link and (await store.load(here)).revision):
        return Place(here)
    shared = await shared_place(store, invocation, isinstance(request, ServiceRequest) and request.reaches_forum)
    if shared is None:
        return Place(here)
    return replace(shared, undecided=False) if link and link.game == shared.game else shared


async def shared_place(store: Store, invocation: Invocation, reach_forum: bool = False) -> Place | None:
    """Where a thread plays while it has no game of its own: with its channel.

    A post is a scene if its forum makes every post one. Otherwise it shares only a game of release 0.1.0.
    """
    if (parent := invocation.parent) is None:
        return None
    link = await link_of(store, parent)
    if link and link.kind == "forum":
        return Place(link.game, invocation.channel)
    place = replace(_place_of(parent, link), undecided=True)
    if not invocation.in_forum:
        return place
    shared = await store.load(place.game)
    return place if invocation.channel <= shared.shared_until or (reach_forum and shared.revision) else None


async def check_thread_game(context: RequestContext) -> None:
    """Let only the channel's GMs give a thread its own game, since the thread then stops playing theirs."""
    invocation = context.invocation
    if invocation.manager or context.stored.revision or context.stored.id != invocation.channel:
        return
    if (shared := await shared_place(context.store, invocation)) is None:
        return
    caller = replace(context, stored=await context.store.load(shared.game), place=None).caller
    if not (caller.gm or caller.no_gm):
        raise RuleError(
            "This thread plays its channel's game. Only a GM of that game, or a member with Manage Server, can "
            "give it one of its own. Ask them to run /game start here, then add you with /game gm."
        )
