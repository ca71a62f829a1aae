"""Scenes on the GM's panel: where each stands, opening one in a new thread, and closing this one."""

from dataclasses import dataclass, replace

from bot.cogs.gm.panel import gm_page
from bot.cogs.scenes.listing import ListScenes
from bot.cogs.scenes.requests import EndScene, StartScene, welcome
from bot.commands.forms import OpenForm
from bot.commands.panels import Chosen
from bot.replies.reply import Button, Field, Form, Line, Message, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation
from bot.service.threads import become_scene
from rules.core import names
from rules.core.action import Request, Right
from rules.core.scenes import is_open


@gm_page("scenes", "Scenes", "Threads that each have their own foes and fight")
async def _scenes(context: RequestContext, chosen: Chosen, page: int) -> Message:
    invocation, stored = context.invocation, context.stored
    panel = (await ListScenes().serve(context)).private
    if stored.id == (invocation.parent or invocation.channel) and not invocation.in_forum:
        panel.add([Button("New scene", SceneForm(), "main")])
    if is_open(stored.game, invocation.channel):
        panel.add([Button("End this scene", EndScene(), "danger", aside=True)])
    elif stored.id != invocation.channel:
        panel.add([Button("Make this a scene", StartScene())])
    return panel


@dataclass(frozen=True, kw_only=True)
class SceneForm(OpenForm):
    tag = "scene.form"
    command = "New scene"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        name = Field("name", "The name of its thread", example="The ruined mill", required=True)
        return Reply(form=Form("New scene", (name,), OpenThread()))


@dataclass(frozen=True, kw_only=True)
class OpenThread(ServiceRequest):
    """Make a thread, which is done once and outside the game's lock, and turn into the request for its scene."""

    tag = "scene.new"
    command = SceneForm.command
    right = Right.GM
    heavy = True

    async def prepared(self, invocation: Invocation) -> Request:
        name = names.new_name(invocation.typed("name") or "", commas=True)
        return _StartSceneIn(thread=await invocation.open_thread(name), name=name)


@dataclass(frozen=True, kw_only=True)
class _StartSceneIn(ServiceRequest):
    command = SceneForm.command
    right = Right.GM
    writes = True

    thread: int
    name: str

    async def serve(self, context: RequestContext) -> Reply:
        here = context.invocation
        inside = replace(here, channel=self.thread, parent=here.parent or here.channel, title=self.name, private=False)
        there = replace(context, invocation=inside, place=None)
        await become_scene(there)
        context.stored, context.committed = there.stored.at(context.stored.scene), True
        link = (here.server, self.thread) if here.server else None
        reply = private(Line("The scene is open", "headline"), Line(self.name, link=link))
        reply.elsewhere = welcome(there.game)
        reply.elsewhere.game, reply.elsewhere.scene_channel = there.stored.key
        return reply
