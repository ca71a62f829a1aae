"""Discord's JSON objects, with the fields that discord.py insists on."""

import itertools
import time
from collections.abc import Sequence
from typing import Any

from .actors import ALL_PERMISSIONS, Actor, Role

Json = dict[str, Any]

APP_ID = 900000000000000001
DISCORD_EPOCH_MS = 1420070400000
FILE_LIMIT = 10 << 20
TIMESTAMP = "2026-01-01T00:00:00+00:00"

_serial = itertools.count()


def snowflake() -> str:
    # Must carry the real time: discord.py derives Interaction.is_expired() from it.
    return str((int(time.time() * 1000) - DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22))


def user(user_id: int, name: str = "") -> Json:
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "global_name": name or None,
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == APP_ID,
    }


def member(actor: Actor) -> Json:
    return {
        "user": user(actor.user_id, actor.name),
        "roles": [str(role_id) for role_id in actor.roles],
        "permissions": str(actor.permissions),
        "joined_at": TIMESTAMP,
        "flags": 0,
    }


def role(value: Role, permissions: int = 0) -> Json:
    return {"id": str(value.id), "name": value.name, "permissions": str(permissions)}


def channel(actor: Actor) -> Json:
    """The DM, thread or text channel that `actor` is in."""
    if actor.guild_id is None:
        return {"id": str(actor.channel_id), "type": 1, "recipients": [user(actor.user_id, actor.name)]}
    common = {"id": str(actor.channel_id), "guild_id": str(actor.guild_id), "name": "table"}
    if actor.parent_id is None:
        return {**common, "type": actor.channel_type, "position": 0, "permission_overwrites": []}
    return {
        **common,
        "type": 12 if actor.private else 11,
        "parent_id": str(actor.parent_id),
        "owner_id": str(actor.user_id),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": TIMESTAMP},
    }


def guild(guild_id: int, channel_ids: Sequence[int]) -> Json:
    return {
        "id": str(guild_id),
        "name": "Guild",
        "unavailable": False,
        "owner_id": "1",
        "member_count": 1,
        "members": [member(Actor(APP_ID, roles=(APP_ID,)))],
        "roles": [role(Role(guild_id, "@everyone")), role(Role(APP_ID, "bot"), ALL_PERMISSIONS)],
        "channels": [channel(Actor(guild_id=guild_id, channel_id=channel_id)) for channel_id in channel_ids],
    }


def application() -> Json:
    return {
        "id": str(APP_ID),
        "name": "bot",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
    }


def empty_message(channel_id: int) -> Json:
    return {
        "id": snowflake(),
        "channel_id": str(channel_id),
        "type": 0,
        "author": user(APP_ID),
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "pinned": False,
        "timestamp": TIMESTAMP,
        "edited_timestamp": None,
        "tts": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
    }


def interaction(actor: Actor, kind: int, data: Json, message: Json | None) -> Json:
    interaction_id = snowflake()
    payload: Json = {
        "id": interaction_id,
        "application_id": str(APP_ID),
        "type": kind,
        "token": f"token{interaction_id}",
        "version": 1,
        "data": data,
        "channel": channel(actor),
        "channel_id": str(actor.channel_id),
        "locale": "en-US",
        "app_permissions": str(actor.app_permissions),
        "attachment_size_limit": FILE_LIMIT,
        "authorizing_integration_owners": {"0": str(actor.guild_id or 0)},
    }
    if actor.guild_id is None:
        payload.update(context=1, user=user(actor.user_id, actor.name))
    else:
        payload.update(context=0, guild_id=str(actor.guild_id), member=member(actor))
    if message:
        payload["message"] = message
    return payload


def interaction_metadata(interaction: Json) -> Json:
    """What a message says about the interaction that it answers."""
    return {
        **{key: interaction[key] for key in ("id", "type", "authorizing_integration_owners")},
        "user": interaction.get("member", interaction)["user"],
        **({"interacted_message_id": interaction["message"]["id"]} if "message" in interaction else {}),
    }
