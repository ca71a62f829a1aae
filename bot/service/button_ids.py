"""Requests as text: in the journal, and in button ids."""

from zlib import crc32

from pydantic import ValidationError

from bot.store.codec import adapter
from bot.store.records import Stored
from rules.core.action import REQUESTS, Request
from rules.errors import RuleError
from rules.systems import SYSTEMS

BUTTON_PREFIX = "sc:"
OVER = "That is over: the table has moved on since this button was made. /board shows where things stand."


def encode(request: Request) -> str:
    return f"{request.tag}:{adapter(type(request)).dump_json(request, exclude_defaults=True).decode()}"


def decode(text: str) -> Request:
    tag, _, options = text.partition(":")
    try:
        request: Request = adapter(REQUESTS[tag]).validate_json(options)
    except (KeyError, ValidationError):
        raise RuleError(OVER) from None
    return request


def _stamp(request: Request, stored: Stored) -> str:
    consumed = request.consumes(stored.game, SYSTEMS[stored.game.system])
    return f"{crc32(repr((stored.epoch, consumed)).encode()):08x}"


def button_id(request: Request, stored: Stored) -> str:
    """Carries all that a press needs, so that it works after any restart."""
    return f"{BUTTON_PREFIX}{_stamp(request, stored)}:{encode(request)}"


def read_button(text: str) -> tuple[Request, str]:
    stamp, _, request = text.removeprefix(BUTTON_PREFIX).partition(":")
    return decode(request), stamp


def check_stamp(request: Request, stamp: str, stored: Stored) -> None:
    if stamp != _stamp(request, stored):
        raise RuleError(OVER)
