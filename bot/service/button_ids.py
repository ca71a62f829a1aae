"""Requests as text, for the journal and for button ids, and the stamps that tell when a button is stale."""

from zlib import crc32

from pydantic import ValidationError

from bot.store.codec import adapter
from bot.store.records import Stored
from rules.core.action import REQUESTS, Request
from rules.core.names import fold
from rules.errors import RuleError
from rules.systems import SYSTEMS

BUTTON_PREFIX, MENU_PREFIX, FORM_PREFIX = "sc:", "sm:", "sf:"
OVER = "That is over: the table has moved on since this button was made. /board shows where things stand."


class Stale(RuleError):
    """The refusal of a button, a menu or a form whose moment has passed."""


def encode_request(request: Request) -> str:
    """Write a request as its tag and its options in JSON."""
    return f"{request.tag}:{adapter(type(request)).dump_json(request, exclude_defaults=True).decode()}"


def decode_request(text: str) -> Request:
    """Read what `encode_request` wrote. Text that is no request is refused like a stale button."""
    tag, _, options = text.partition(":")
    try:
        request: Request = adapter(REQUESTS[tag]).validate_json(options)
    except (KeyError, ValidationError):
        raise RuleError(OVER) from None
    return request


def _stamp(request: Request, stored: Stored) -> str:
    """A hash of what the request would use up, such as the current turn. It changes once that is gone."""
    consumed = request.consumes(stored.here, SYSTEMS[stored.game.system])
    return f"{crc32(repr((stored.epoch, consumed)).encode()):08x}"


def number_of(name: str) -> int:
    """How a button names an encounter or a table, since a name may not fit in its id."""
    return crc32(fold(name).encode())


def button_id(request: Request, stored: Stored) -> str:
    """The id of a button for this request. It holds the request and its stamp, so it works after a restart."""
    return f"{BUTTON_PREFIX}{_stamp(request, stored)}:{encode_request(request)}"


def menu_id(key: str, request: Request, stored: Stored) -> str:
    """A button's id with the menu's key in front."""
    return f"{MENU_PREFIX}{key}:{button_id(request, stored)}"


def form_id(request: Request, stored: Stored, interaction: int) -> str:
    """A button's id, made different for each opening: Discord's clients refill a form that they have seen before."""
    return f"{FORM_PREFIX}{crc32(str(interaction).encode()):08x}:{button_id(request, stored)}"


def menu_key(text: str) -> str:
    """The name under which this menu's choices are an input."""
    return text.removeprefix(MENU_PREFIX).partition(":")[0]


def read_button(text: str) -> tuple[Request, str]:
    """The request and the stamp in the id of a button, a menu or a form."""
    if text.startswith((MENU_PREFIX, FORM_PREFIX)):
        text = text.split(":", 2)[-1]
    stamp, _, request = text.removeprefix(BUTTON_PREFIX).partition(":")
    return decode_request(request), stamp


def check_stamp(request: Request, stamp: str, stored: Stored) -> None:
    """Refuse a press if what the button was made for is gone."""
    if stamp != _stamp(request, stored):
        raise Stale(OVER)
