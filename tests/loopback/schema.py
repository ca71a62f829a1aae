"""Checking a request's JSON against Discord's own description of its API.

openapi.json holds the schemas of the requests that the bot sends. They are from github.com/discord/discord-api-spec,
under the licence in openapi.LICENSE. `extract.py` renews them.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from .payloads import Json

EXTRACT = Path(__file__).with_name("openapi.json")
_TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool, "null": type(None)}


@cache
def _described() -> Any:
    return json.loads(EXTRACT.read_text())


def in_request(method: str, route: str, body: Any) -> Iterator[str]:
    schema = _described()["requests"].get(f"{method} {route}")
    if schema and not fits(body, schema):
        yield f"{method} {route} is not as Discord's OpenAPI description has it: {json.dumps(body)}"


def fits(value: Any, schema: Json) -> bool:
    if schema.get("$ref") == "SnowflakeType" and type(value) is int:  # as discord.py sends ids, and Discord takes them
        value = str(value)
    return all(_holds(value, keyword, rule) for keyword, rule in schema.items())


def _holds(value: Any, keyword: str, rule: Any) -> bool:
    """The keywords of JSON Schema that the description uses."""
    match keyword:
        case "$ref":
            return fits(value, _described()["schemas"][rule])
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
