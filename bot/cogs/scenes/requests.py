"""Starting a scene, carrying one on in another place, and ending it."""

from dataclasses import dataclass, replace

from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes.form import ADD_FOES
from bot.cogs.game.links import Channel, game_to_join, other_game, server_of
from bot.cogs.gm.panel import GM_PANEL
from bot.replies.board import JOIN_SCENE, where_it_stands
from bot.replies.reply import Button, Line, Reply, public
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Place
from bot.service.threads import become_scene, has_play
from bot.service.visibility import access_to
from bot.store import links
from bot.store.errors import Conflict
from bot.store.records import Link, SceneKey
from rules.actions.fight import EndFight
from rules.core.action import Choice, Question, Right
from rules.core.game import HOME, Game, Scene
from rules.core.library import SavedRoll
from rules.core.names import listed
from rules.core.scenes import is_open, scene_of, with_scene
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.errors import RuleError
from rules.powers.system import System

_FEW = 30  # commands


async def _barely_begun(context: RequestContext) -> bool:
    """Whether the game here is a few commands old, and holds nothing that another member has made."""
    stored = context.stored
    if not 0 < stored.revision <= _FEW:
        return False
    made = any(one.player != context.caller.id and one.sheet != Sheet() for one in stored.game.party if one.player)
    return not (made or (await context.store.library.size(stored.id, SavedRoll))[0])


def welcome(game: Game) -> Reply:
    """The first message of a scene."""
    return public(
        Line("This is now a scene", "headline"),
        Line("It has its own foes, fight, undo and log. Characters and their wounds are the whole game's."),
        Line(f"Here: {listed(one.name for one in game.party)}." if game.party else "Nobody is here yet."),
        Line("Players: tap Join the scene, or just play here. GM: add foes, then start the fight.", "hint"),
        *(JOIN_SCENE, ADD_FOES, START_FIGHT, GM_PANEL),
    )


@dataclass(frozen=True, kw_only=True)
class StartScene(ServiceRequest):
    """Make this channel a scene of the game that it plays, or of another's."""

    tag = "scene.start"
    command = "/scene start"
    right = Right.HOST
    writes = True

    of: Channel | None = None
    agreed: bool = False  # to delete the game that was begun here

    async def serve(self, context: RequestContext) -> Reply:
        invocation = context.invocation
        server_of(invocation)
        if is_open(context.stored.game, context.invocation.channel):
            raise RuleError("This is a scene already. /scene list shows them all, and /scene end closes this one.")
        if self.of and (await self.of.game(context.store)).id != context.stored.id:
            await self._join(context, self.of)
        elif context.stored.id != invocation.channel:
            await become_scene(context)
        elif context.stored.revision:
            raise RuleError("This is the game's own channel. Run /scene start in a thread, a post or another channel.")
        else:
            raise RuleError("Say which game this is a scene of: give its channel, as in /scene start of:#table.")
        context.opened = False  # the reply says so itself
        return await self._welcome(context)

    async def _join(self, context: RequestContext, channel: Channel) -> None:
        """The other game's queue is not this command's, so play there may get in first."""
        if context.stored.id == context.invocation.channel and await _barely_begun(context):
            await other_game(context, channel, "Starting a scene")
            if not self.agreed:
                text = "A separate game was begun here. Delete it, with its log and all that was made in it?"
                raise Question(text, [Choice("Delete it, and be a scene", replace(self, agreed=True))])
            await context.store.delete(context.stored)
        while True:
            stored = await game_to_join(context, channel, "Starting a scene")
            there = replace(context, stored=stored, place=None, answering=None)
            try:
                await become_scene(there)
            except Conflict:
                continue
            context.stored, context.gms, context.committed = there.stored, there.gms, True
            return

    async def _welcome(self, context: RequestContext) -> Reply:
        invocation, store, reply = context.invocation, context.store, welcome(context.game)
        if invocation.in_forum and invocation.parent and not await links.link_of(store, invocation.parent):
            reply.private.add([Line("Other posts in this forum need /scene start too, unless you tap this.")])
            reply.private.add([Button("Make every post a scene", EveryPost())])
        first = SceneKey(context.stored.id, context.stored.id)
        if (board := await store.board(first)) and board[0] == invocation.channel:  # its buttons would now miss
            await store.set_board(first, None)
            reply.dead_boards.append(board)
        return reply


@dataclass(frozen=True, kw_only=True)
class EveryPost(ServiceRequest):
    """Have each post of this forum that has no game of its own be a scene of this one."""

    tag = "scene.forum"
    command = "that button"
    right = Right.GM
    writes = True

    async def serve(self, context: RequestContext) -> Reply:
        store, forum, game = context.store, context.invocation.parent, context.stored.id
        if forum is None or not context.invocation.in_forum:
            raise RuleError("This is not a post in a forum.")
        if not context.invocation.moderator:
            raise RuleError("That changes other people's posts, so it takes Manage Threads here, or Manage Server.")
        if await links.game_in(store, forum) not in (forum, game) or (await store.load(forum)).revision:
            raise RuleError("This forum's posts belong to another game. Use /scene start in each post instead.")
        await links.link(store, forum, context.stored, "forum")
        context.committed = True
        return public(
            Line("Every post in this forum is now a scene of this game", "headline"),
            Line("A post that has a game of its own keeps it. /game unlink in any other post stops this.", "hint"),
        )


@dataclass(frozen=True, kw_only=True)
class CarryOn(ServiceRequest):
    """Give this channel to a scene that has lost its own: it was deleted, or the game came from another server."""

    tag = "scene.move"
    command = "that button"
    right = Right.GM
    writes = True

    scene: int

    async def serve(self, context: RequestContext) -> Reply:
        whole, channel = context.stored.game, context.invocation.channel
        known = self.scene in whole.scenes and not whole.scenes[self.scene].closed
        if not known or (await access_to(context, [self.scene], exact=True))[self.scene] != "gone":
            raise RuleError("That is over: the scene has a channel again.")
        if not can_take_a_scene(context):
            raise RuleError("This place has foes or a fight now. Carry that scene on in a new thread.")
        for number, scene in whole.scenes.items():
            if scene.channel == channel and number != self.scene:
                whole = with_scene(whole, number, replace(scene, channel=0, parent=None, closed=True))
        lost = whole.scenes[self.scene].channel
        context.links = (Link(context.stored.id, lost, None),)
        context.place, context.stored = Place(context.stored.id, channel), context.stored.at(self.scene)
        reply = public(Line(f"The scene {whole.scenes[self.scene].name} carries on here", "headline"))
        await context.commit(context.journal_entry(self, reply.public), whole)
        context.opened, reply.board = False, "changed" if context.game.fight else ""
        reply.public.add(where_it_stands(View(context.game, gm=False)))
        return reply


def can_take_a_scene(context: RequestContext) -> bool:
    """Whether this is a thread that has decided nothing, or a scene with no foes and no fight."""
    if context.place and context.place.undecided:
        return True
    return (
        context.stored.scene != HOME
        and context.stored.channel == context.invocation.channel
        and not has_play(context.game, gm=True)
    )


@dataclass(frozen=True, kw_only=True)
class EndScene(ServiceRequest):
    """Close this scene. It keeps its place and its log, so that what is typed there reaches no other."""

    tag = "scene.end"
    command = "/scene end"
    right = Right.HOST
    writes = True

    agreed: bool = False

    def consumes(self, game: Game, system: System) -> object:
        return [one.id for one in game.foes]

    async def serve(self, context: RequestContext) -> Reply:
        game, stored = context.game, context.stored
        if stored.scene == HOME or not is_open(stored.game, context.invocation.channel):
            raise RuleError("This is no scene that can be closed. Run /scene end in one that /scene list shows.")
        if game.fight:
            raise Question("A fight is on here. End that first, and then the scene.", [Choice("End fight", EndFight())])
        if game.foes and not self.agreed:
            text = f"Still in play here: {listed(one.name for one in game.foes)}. Close the scene without them?"
            raise Question(text, [Choice("Close it", replace(self, agreed=True))])
        old = scene_of(stored.game, stored.scene)
        closed = Scene(old.channel, old.name, old.parent, closed=True, cast=old.cast, fights=old.fights)
        reply = public(
            Line("The scene is closed", "headline"),
            Line("Its log stays with the game: /scene list has it. Foes, or /scene start, open it again.", "hint"),
        )
        await context.commit(context.journal_entry(self, reply.public), with_scene(stored.game, stored.scene, closed))
        return reply
