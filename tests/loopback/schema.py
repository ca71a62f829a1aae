"""Checking a request's JSON against Discord's own description of its API.

It is done when DISCORD_OPENAPI is the path of openapi.json from github.com/discord/discord-api-spec.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from .payloads import Json

DESCRIPTION = os.environ.get("DISCORD_OPENAPI", "")
_PATHS = {
    "POST callback": "/interactions/{interaction_id}/{interaction_token}/callback",
    "POST followup": "/webhooks/{webhook_id}/{webhook_token}",
    "PATCH response": "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}",
    "POST post": "/channels/{channel_id}/messages",
    "PATCH message": "/channels/{channel_id}/messages/{message_id}",
}
_TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool, "null": type(None)}


@cache
def _described() -> Any:
    return json.loads(Path(DESCRIPTION).read_text())


def in_request(method: str, route: str, body: Any) -> Iterator[str]:
    if not (DESCRIPTION and (path := _PATHS.get(f"{method} {route}"))):
        return
    if not fits(
        body, _described()["paths"][path][method.lower()]["requestBody"]["content"]["application/json"]["schema"]
    ):
        yield f"{method} {route} is not as Discord's OpenAPI description has it: {json.dumps(body)}"


def fits(value: Any, schema: Json) -> bool:
    if (
        schema.get("$ref", "").endswith("/SnowflakeType") and type(value) is int
    ):  # as discord.py sends ids, and Discord takes them
        value = str(value)
    return all(_holds(value, keyword, rule) for keyword, rule in schema.items())


def _holds(value: Any, keyword: str, rule: Any) -> bool:
    """The keywords of JSON Schema that the description uses."""
    match keyword:
        case "$ref":
            return fits(value, _described()["components"]["schemas"][rule.rpartition("/")[2]])
        case "description" | "title" | "format" | "x-discord-union":
            return True
        case "type":
            names = [rule] if isinstance(rule, str) else rule
            return any(type(value) in ((int, float) if name == "number" else (_TYPES[name],)) for name in names)
        case "const":
            return bool(value == rule)
        case "enum":
            return value in rule
        case "allOf":
            return all(fits(value, one) for one in rule)
        case "anyOf":
            return any(fits(value, one) for one in rule)
        case "oneOf":
            return sum(fits(value, one) for one in rule) == 1
        case "required":
            return not isinstance(value, dict) or value.keys() >= set(rule)
        case "properties":
            return not isinstance(value, dict) or all(fits(value[key], rule[key]) for key in rule if key in value)
        case "additionalProperties":  # the description has it only where it names no properties
            return not isinstance(value, dict) or all(fits(one, rule) for one in value.values())
        case "items":
            return not isinstance(value, list) or all(fits(one, rule) for one in value)
        case "uniqueItems":
            return not isinstance(value, list) or all(value.count(one) == 1 for one in value)
        case "pattern":
            return not isinstance(value, str) or bool(re.search(rule, value))
        case "minLength" | "minItems":
            return not isinstance(value, str | list) or len(value) >= rule
        case "maxLength" | "maxItems" | "maxProperties":
            return not isinstance(value, str | list | dict) or len(value) <= rule
        case "minimum":
            return not isinstance(value, int | float) or value >= rule
        case "maximum":
            return not isinstance(value, int | float) or value <= rule
    raise NotImplementedError(keyword)
