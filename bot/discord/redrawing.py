"""After a start, redrawing the boards whose last edit may have been lost with the process."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.discord.boards import Boards
from bot.store.boards import all_boards, last_played
from bot.store.errors import StoreError
from bot.store.store import Store

log = logging.getLogger(__name__)

START_AFTER = 30  # seconds, so that commands come first, and a bot that keeps crashing edits nothing
_RECENT = 86_400  # seconds before the last play of all, which is about when the bot stopped
_GAP = 0.2  # seconds between boards


async def redraw_boards(client: discord.Client, store: Store, boards: Boards) -> None:
    """Edit those of the games that were last played, the newest first."""
    await asyncio.sleep(START_AFTER)
    await client.wait_until_ready()
    try:
        places = {scene: channel for scene, channel in (await all_boards(store)).items() if _is_open(client, channel)}
    except StoreError as error:
        log.warning("The boards were not redrawn: %s", error)
        return
    played = dict.fromkeys((scene.game for scene in places), 0)
    for game in played:
        with suppress(StoreError):
            played[game] = await last_played(store, game)
    oldest = max(played.values(), default=0) - _RECENT
    for scene in sorted(places, key=lambda scene: -played[scene.game]):
        if played[scene.game] > oldest:
            boards.touch_up(scene, places[scene])
            await asyncio.sleep(_GAP)


def _is_open(client: discord.Client, channel: int) -> bool:
    """Whether a channel is in this process's servers, and is no archived thread."""
    found = client.get_channel(channel)
    return found is not None and not (isinstance(found, discord.Thread) and found.archived)
