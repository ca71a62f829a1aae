"""/scene."""

from typing import Annotated

from bot.cogs.game.links import Channel
from bot.cogs.scenes.listing import ListScenes
from bot.cogs.scenes.requests import EndScene, StartScene
from bot.commands.slash import Option, slash


@slash("scene start")
def start(
    of: Annotated[Channel | None, Option("A channel of the game; a thread of that channel needs none")] = None,
) -> StartScene:
    """GM: give this thread, post or channel its own foes and fight"""
    return StartScene(of=of)


@slash("scene list")
def list_() -> ListScenes:
    """See the game's scenes, and where you are waited for"""
    return ListScenes()


@slash("scene end")
def end() -> EndScene:
    """GM: close this scene. Its log stays with the game"""
    return EndScene()
