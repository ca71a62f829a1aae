"""The commands that the bot has synced, and how a user's options reach it."""

from collections.abc import Mapping

from . import payloads
from .actors import ALL_PERMISSIONS, Actor, Channel, Role, Upload
from .messages import Messages
from .payloads import APP_ID, Json


class Commands(dict[str, Json]):
    """The synced commands by name."""

    def sync(self, guild_id: str | None, commands: list[Json]) -> None:
        for old in self.synced_to(guild_id):
            del self[old["name"]]
        for command in commands:
            assigned = {"id": payloads.snowflake(), "application_id": str(APP_ID), "guild_id": guild_id}
            self[command["name"]] = {"description": "", **command, **assigned}

    def synced_to(self, guild_id: str | None) -> list[Json]:
        return [command for command in self.values() if command["guild_id"] == guild_id]

    def invocation(self, command: str, values: Mapping[str, object], messages: Messages, focused: str = "") -> Json:
        """An interaction's `data`; KeyError for a command or option that the bot never synced."""
        name, *path = command.split()
        spec = self[name]
        options: list[Json] = []
        resolved: Json = {}
        data = {"id": spec["id"], "name": name, "type": 1, "options": options, "resolved": resolved}
        if spec["guild_id"]:
            data["guild_id"] = spec["guild_id"]
        for part in path:
            spec = {option["name"]: option for option in spec["options"]}[part]
            options.append({"name": part, "type": spec["type"], "options": []})
            options = options[0]["options"]
        types = {option["name"]: option["type"] for option in spec.get("options", [])}
        for key, value in values.items():
            sent = _resolve(value, resolved, messages)
            options.append({"name": key, "type": types[key], "value": sent, "focused": key == focused})
        return data


def _resolve(value: object, resolved: Json, messages: Messages) -> object:
    """Users, roles, channels and files travel as an id, with the object beside it in `resolved`."""
    match value:
        case Upload():
            kind, payload = "attachments", messages.attach(value)
        case Role():
            kind, payload = "roles", payloads.role(value)
        case Channel():
            kind = "channels"
            payload = payloads.channel(Actor(channel_id=value.id)) | {"permissions": str(ALL_PERMISSIONS)}
        case Actor():
            member = payloads.member(value)
            kind, payload = "users", member.pop("user")
            resolved.setdefault("members", {})[payload["id"]] = member
        case _:
            return value
    resolved.setdefault(kind, {})[payload["id"]] = payload
    return payload["id"]
