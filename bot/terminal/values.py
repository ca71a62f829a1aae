"""Typed text as the values that Discord would hand to a command."""

import asyncio
import re
from pathlib import Path

from bot.cogs.game.links import ONE_CHANNEL, Channel
from bot.commands.slash import Option
from bot.service.invocation import Upload
from bot.store.records import Gm
from bot.terminal.lines import LineError
from bot.terminal.speakers import Speakers
from rules.actions.characters import Member
from rules.core.names import choose, fold, quoted

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def _upload(text: str) -> Upload:
    try:
        path = Path(text).expanduser()
        if not path.is_file():
            raise LineError(f"There is no file {quoted(text)}. Give its path from {Path.cwd()}.")
        return Upload(path.name, path.stat().st_size, lambda: asyncio.to_thread(path.read_bytes))
    except (OSError, RuntimeError, ValueError):  # the last two are a ~user who does not or cannot exist
        raise LineError(f"The file {quoted(text)} cannot be reached. Check its path and permissions.") from None


def read_value(option: Option, text: str, speakers: Speakers) -> object:
    """Convert an option's text to the type that the option takes."""
    if option.choices:
        return choose(text, option.choices, f"a choice for {option.name}")
    if option.kind is Channel:
        raise LineError(ONE_CHANNEL)
    if option.kind is int:
        if not re.fullmatch(r"[+-]? ?\d{1,15}", fold(text)):  # Discord's integers stop at 2**53
            raise LineError(f"{option.name} takes a whole number of at most 15 digits, not {quoted(text)}.")
        return int(fold(text).replace(" ", ""))
    if option.kind is bool:
        if fold(text) not in _TRUTH:
            raise LineError(f"{option.name} takes true or false, not {quoted(text)}.")
        return _TRUTH[fold(text)]
    if option.kind in (Member, Gm):
        member = speakers.named(text)
        return option.kind(member.id, member.name)
    return _upload(text) if option.kind is Upload else text
