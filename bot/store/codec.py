"""Versioned JSON for all that is stored."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.store.upgrades import UPGRADES
from rules.core.game import Game
from rules.errors import RuleError
from rules.systems import SYSTEMS

FORMAT = 2


T = TypeVar("T")


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(key: str, kind: Any, value: object) -> str:
    """Defaults are left out, so a field's default is part of the format."""
    return f'{{"format":{FORMAT},"{key}":{adapter(kind).dump_json(value, exclude_defaults=True).decode()}}}'


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    if document["format"] > FORMAT:
        raise RuleError(
            f"This was saved by a newer Strikechain (format {document['format']}; this one reads up to {FORMAT}). "
            "It is untouched. Ask the host to upgrade the bot."
        )
    for version in range(document["format"], FORMAT):
        document = UPGRADES[version](document)
    return document


def decode(key: str, kind: type[T], text: str) -> T:
    value: T = adapter(kind).validate_python(upgraded(json.loads(text))[key])
    return value


def with_state(game: Game) -> Game:
    """Give a freshly read game's `state` the type that its system declares."""
    if game.state is None:
        return game
    return replace(game, state=adapter(SYSTEMS[game.system].state_type).validate_python(game.state))


def encode_game(game: Game) -> str:
    return encode("game", Game, game)


def decode_game(text: str) -> Game:
    return with_state(decode("game", Game, text))
