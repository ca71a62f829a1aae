"""A thread decides once: is it part of its channel's fight, or a scene of its own?"""

from dataclasses import dataclass, replace

from bot.replies.reply import Line, Reply
from bot.service.button_ids import decode_request, encode_request
from bot.service.context import RequestContext
from bot.service.invocation import Place
from bot.store.records import Link
from rules.core.action import Choice, Question, Request
from rules.core.game import Game
from rules.core.scenes import with_player, with_scene

_RECENT = 2000  # revisions, in which to look for those who have played in a thread


def has_play(game: Game, gm: bool) -> bool:
    """Whether a scene has a fight, or foes that this viewer knows of."""
    return game.fight is not None or any(gm or not one.hidden for one in game.foes)


@dataclass(frozen=True, kw_only=True)
class Decide(Request):
    """The answer to the thread's question, with the request that raised it."""

    tag = "thread.decide"
    command = "that button"

    own_scene: bool
    request: str  # as `encode_request` writes it

    async def save(self, context: RequestContext) -> Request:
        """Save the answer, unless someone else's came first, and return the request to go on with."""
        if self.own_scene and context.is_undecided:
            await become_scene(context)
        else:
            if context.is_undecided and context.place:
                context.links = (Link(context.stored.id, context.invocation.channel, "thread"),)
                context.place = replace(context.place, undecided=False)
            await context.commit(None)
        return decode_request(self.request)


def which_fight(request: Request) -> Question:
    """The thread's question."""
    text = encode_request(request)
    return Question(
        "Is this thread part of its channel's fight, sharing its foes, turns and log, or a scene of its own? "
        "The characters are the same either way. A thread is asked only once.",
        [
            Choice("Part of the channel's fight", Decide(own_scene=False, request=text)),
            Choice("A scene of its own", Decide(own_scene=True, request=text)),
        ],
    )


async def become_scene(context: RequestContext) -> None:
    """Make this channel a scene, with those who have already played in it."""
    stored, channel = context.stored, context.invocation.channel
    rows = await context.store.journal.in_thread(stored.id, channel, stored.revision - _RECENT)
    context.go_to(Place(stored.id, channel))
    game, number = stored.game, context.stored.scene
    if number in game.scenes:
        game = with_scene(game, number, replace(game.scenes[number], closed=False))
    for caller in {row.entry.caller.id: row.entry.caller for row in rows if not row.entry.caller.gm}.values():
        game = with_player(game, number, caller)
    gms, context.gms = context.gms, stored.gms  # a first GM is made by the command that follows, which says so
    await context.commit(None, game)
    context.gms = gms


def say_what_began(context: RequestContext, reply: Reply, new_game: bool) -> None:
    """Say that this has just become a scene, or a thread a game. If the command was secret, only its sender is told."""
    invocation, stored = context.invocation, context.stored
    if context.opened and context.committed:
        news = "This is now a scene, with its own foes, fight and undo. /scene list shows them all."
    elif new_game and stored.revision and invocation.parent and stored.id == invocation.channel:
        news = "This began a separate game here. To play another channel's instead: /scene start of:#channel"
    else:
        return
    (reply.public or reply.private).add([Line(news, "hint", keep=True)])
