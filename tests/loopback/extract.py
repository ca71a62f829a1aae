"""Renew openapi.json from Discord's whole description: `python -m tests.loopback.extract PATH/TO/openapi.json`."""

import json
import sys
from pathlib import Path

from .payloads import Json
from .schema import EXTRACT

_PATHS = {
    "POST callback": "/interactions/{interaction_id}/{interaction_token}/callback",
    "POST followup": "/webhooks/{webhook_id}/{webhook_token}",
    "PATCH response": "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}",
    "POST post": "/channels/{channel_id}/messages",
    "PATCH message": "/channels/{channel_id}/messages/{message_id}",
}
_NOTES = {"description", "title", "format", "x-discord-union"}


def _extract(whole: Json) -> str:
    """The requests' schemas and those that they refer to, one to a line, without the notes for readers."""
    schemas: Json = {}

    def trimmed(schema: Json) -> Json:
        kept = {keyword: rule for keyword, rule in schema.items() if keyword not in _NOTES}
        for keyword, rule in kept.items():
            if keyword == "$ref":
                name = kept[keyword] = rule.rpartition("/")[2]
                schemas[name] = trimmed(whole["components"]["schemas"][name])
            elif keyword == "properties":
                kept[keyword] = {key: trimmed(one) for key, one in rule.items()}
            elif keyword in ("allOf", "anyOf", "oneOf"):
                kept[keyword] = [trimmed(one) for one in rule]
            elif keyword in ("items", "additionalProperties"):
                kept[keyword] = trimmed(rule)
        return kept

    def lines(part: Json) -> str:
        return ",\n".join(f'"{name}": {json.dumps(part[name], separators=(",", ":"))}' for name in sorted(part))

    bodies = {name: whole["paths"][path][name.split()[0].lower()]["requestBody"] for name, path in _PATHS.items()}
    requests = {name: trimmed(body["content"]["application/json"]["schema"]) for name, body in bodies.items()}
    return f'{{"requests": {{\n{lines(requests)}\n}}, "schemas": {{\n{lines(schemas)}\n}}}}\n'


if __name__ == "__main__":
    EXTRACT.write_text(_extract(json.loads(Path(sys.argv[1]).read_text())))
