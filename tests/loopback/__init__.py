"""A Discord (REST and gateway) on 127.0.0.1, for driving a real bot process: races, kills, faults and load.

    async with FakeDiscord() as fake, BotProcess(fake) as bot:
        reply = await fake.slash(Actor(), "attack", damage="d6")
        await bot.restart()

It enforces the token, the 3-second deadline, single acknowledgement, the sizes in `limits` and the shapes in `schema`,
and on request the `rates`. It does not check permissions: inject those failures with `fake.faults`.
"""

from .actors import ALL_PERMISSIONS, CHANNEL_ID, GUILD_ID, USER_ID, Actor, Role, Upload
from .components import button, buttons, chosen, content, fields, is_card, menus
from .endpoints import Request
from .messages import EPHEMERAL
from .process import ECHO_BOT, BotProcess
from .reply import Reply
from .rest import TOKEN
from .server import FakeDiscord

__all__ = [
    "ALL_PERMISSIONS",
    "CHANNEL_ID",
    "ECHO_BOT",
    "EPHEMERAL",
    "GUILD_ID",
    "TOKEN",
    "USER_ID",
    "Actor",
    "BotProcess",
    "FakeDiscord",
    "Reply",
    "Request",
    "Role",
    "Upload",
    "button",
    "buttons",
    "chosen",
    "content",
    "fields",
    "is_card",
    "menus",
]
