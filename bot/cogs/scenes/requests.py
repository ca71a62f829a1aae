"""Starting a scene, carrying one on in another place, and ending it."""

from dataclasses import dataclass, replace

from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes.form import ADD_FOES
from bot.cogs.game.links import Channel, game_to_join, server_of
from bot.replies.board import JOIN_SCENE, fight_buttons, heading
from bot.replies.reply import Button, Line, Reply, public, turn_line
from bot.service.context import Place, RequestContext, ServiceRequest
from bot.service.threads import become_scene
from bot.service.visibility import access_to
from bot.store import links
from bot.store.errors import Conflict
from bot.store.records import Link, SceneKey
from rules.actions.fight import EndFight
from rules.core.action import Choice, Question, Right
from rules.core.game import Game, Scene
from rules.core.names import listed
from rules.core.scenes import is_open, scene_of, with_scene
from rules.core.view import View
from rules.errors import RuleError
from rules.powers.system import System


@dataclass(frozen=True, kw_only=True)
class StartScene(ServiceRequest):
    """Make this channel a scene of the game that it plays, or of another's. It is never stored, so it has no tag."""

    command = "/scene start"
    right = Right.HOST
    writes = True

    of: Channel | None = None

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
            raise RuleError("Say which game this is a scene of: give its channel with of.")
        context.opened = False  # the reply says so itself
        return await self._welcome(context)

    async def _join(self, context: RequestContext, channel: Channel) -> None:
        """The other game's queue is not this command's, so play there may get in first."""
        while True:
            stored = await game_to_join(context, channel, "Starting a scene")
            there = replace(context, stored=stored, place=None)
            try:
                await become_scene(there)
            except Conflict:
                continue
            context.stored, context.gms, context.committed = there.stored, there.gms, True
            return

    async def _welcome(self, context: RequestContext) -> Reply:
        invocation, store, party = context.invocation, context.store, context.game.party
        reply = public(
            Line("This is now a scene", "headline"),
            Line("It has its own foes, fight, undo and log. Characters and their wounds are the whole game's."),
            Line(f"Here: {listed(one.name for one in party)}." if party else "Nobody is here yet."),
            Line("Players: tap Join the scene, or just play here. GM: add foes, then start the fight.", "hint"),
            JOIN_SCENE,
            ADD_FOES,
            START_FIGHT,
        )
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
        context.opened, players = False, View(context.game, gm=False)
        if players.game.fight:
            reply.public.add([turn_line(f"{heading(players).text}."), *fight_buttons(players)])
            reply.board = "changed"
        return reply


def can_take_a_scene(context: RequestContext) -> bool:
    """Whether this is a thread that has decided nothing, or a scene with no foes and no fight."""
    if context.place and context.place.undecided:
        return True
    return is_open(context.stored.game, context.invocation.channel) and not (context.game.foes or context.game.fight)


@dataclass(frozen=True, kw_only=True)
class EndScene(ServiceRequest):
    """Close this scene. It stays in the game for its log, and is taken up again if this place gets another."""

    tag = "scene.end"
    command = "/scene end"
    right = Right.HOST
    writes = True

    agreed: bool = False

    def consumes(self, game: Game, system: System) -> object:
        return [one.id for one in game.foes]

    async def serve(self, context: RequestContext) -> Reply:
        game, stored = context.game, context.stored
        if not is_open(context.stored.game, context.invocation.channel):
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
            Line("Its log stays with the game: /scene list has it. /scene start opens it again.", "hint"),
        )
        context.place, context.links = None, (Link(stored.id, old.channel, None),)
        await context.commit(context.journal_entry(self, reply.public), with_scene(stored.game, stored.scene, closed))
        return reply
