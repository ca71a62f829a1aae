"""Taking a typed line apart: `bryn: /attack target:Imp 2 damage:d8`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.cogs import commands
from bot.commands.slash import Command
from rules.core.names import did_you_mean, fold, listed, quoted
from rules.errors import RuleError

LONGEST_LINE = 6000  # Discord's limit for one option

_SPEAKER = re.compile(r"\s*([^\s/\[#:][^/\[:]*):\s*(?=[/\[]|$)")
SUBMIT = re.compile(r"\[\s*submit\s*\]\s*", re.IGNORECASE)
_WORDS = re.compile(r"/\s*(\S*)(?:\s+(\S+))?")
_KEY = re.compile(r"(?<!\S)([^\W\d][\w-]*):(?!//)")
_QUOTED = re.compile(r"""\s*(?:["“](.*?)["”]|['‘](.*?)['’])(?=\s*$|\s+[^\W\d][\w-]*:)""")


class LineError(RuleError):
    """A line that is neither a command nor a button press. Discord would not have let it be sent."""


class TypedOption(NamedTuple):
    """One option as typed. `start` is where its value begins; a leading value has no name."""

    name: str
    value: str
    start: int


def split_speaker(line: str) -> tuple[str | None, str]:
    """Split `bryn: /attack` into the speaker's name, if there is one, and the rest."""
    named = _SPEAKER.match(line)
    return (named[1], line[named.end() :]) if named else (None, line.lstrip())


def find_command(text: str) -> tuple[Command, str]:
    """The command that `text` starts with, and what follows it."""
    words = _WORDS.match(text)
    if words is None:
        hint = did_you_mean(f"/{text}", (f"/{name}" for name in commands()))
        raise LineError(f"A line is a /command, a [button] or a # comment. {hint or 'Try /help.'}")
    first, both = fold(words[1]), fold(f"{words[1]} {words[2] or ''}")
    if first in commands():
        return commands()[first], text[words.end(1) :]
    if both in commands():
        return commands()[both], text[words.end() :]
    if group := [f"/{name}" for name in commands() if name.startswith(f"{first} ")]:
        hint = did_you_mean(f"/{both}", group, cutoff=0.8) if words[2] else ""
        raise LineError(f"{quoted(f'/{both}')} is not a command. {hint or 'Choose from ' + listed(group, 'or') + '.'}")
    known = [f"/{name}" for name in commands()]
    hint = did_you_mean(f"/{both}", known, cutoff=0.8) or did_you_mean(f"/{first}", known) or "Try /help."
    raise LineError(f"{quoted(f'/{first}')} is not a command. {hint}")


def option_name(word: str) -> str:
    return fold(word).replace("-", "_")


def _starts_option(names: Collection[str], key: re.Match[str]) -> bool:
    """Whether this `word:` starts an option. It may be part of a value, as in `stats:ac:17, will:12`."""
    if option_name(key[1]) in names:
        return True
    before, after = key.string[: key.start()], key.string[key.end() :]
    if before.rstrip().endswith(","):
        return False
    return bool(after[:1].strip() or did_you_mean(key[1], names, cutoff=0.75))


def split_options(names: Collection[str], text: str) -> Iterator[TypedOption]:
    """Split text into options, checking nothing. A value runs to the next option or to its closing quote."""
    name, start = "", 0
    while True:
        in_quotes = _QUOTED.match(text, start)
        keys = _KEY.finditer(text, in_quotes.end() if in_quotes else start)
        key = next((key for key in keys if _starts_option(names, key)), None)
        plain = text[start : key.start() if key else None].strip()
        if name or plain:
            yield TypedOption(name, in_quotes[1] or in_quotes[2] or "" if in_quotes else plain, start)
        if key is None:
            return
        name, start = option_name(key[1]), key.end()


def unclosed(text: str) -> bool:
    """Whether the text opens a quote and never closes it."""
    return bool(re.fullmatch(r'\s*["“][^"”]*', text))


def leading_option(command: Command, named: list[str]) -> str | None:
    """What a value without a name is for: the first required option not named, or the only or leading one."""
    wanted = (o.name for o in command.options.values() if o.required or o.leads or len(command.options) == 1)
    return next((name for name in wanted if name not in named), None)


def _unknown(command: Command, name: str) -> LineError:
    hint = did_you_mean(name, command.options, cutoff=0.5) or f"It has {listed(command.options, most=25)}."
    return LineError(
        f"/{command.name} has no option {quoted(name)}. {hint} If that was part of a value, put the value in quotes."
    )


def read_options(command: Command, text: str) -> dict[str, str]:
    """Each option's text by its name. Refuses an option that is unknown, repeated or missing."""
    typed = list(split_options(command.options, text))
    if typed and not command.options:
        raise LineError(f"/{command.name} takes no options, so leave out {quoted(text)}.")
    values: dict[str, str] = {}
    for name, value, start in typed:
        name = name or leading_option(command, [one.name for one in typed]) or ""
        if not name:
            raise LineError(
                f"Say which option {quoted(value)} is for, as in option:value. "
                f"/{command.name} has {listed(command.options, most=25)}."
            )
        if name not in command.options:
            raise _unknown(command, name)
        if name in values:
            raise LineError(f"{name} is given twice. If one was part of a value, put that value in quotes.")
        if unclosed(text[start:]):
            raise LineError(f"The quote after {name}: is never closed.")
        values[name] = value
    for option in command.options.values():
        if option.required and not values.get(option.name):
            raise LineError(f"/{command.name} needs {option.name}:… ({option.about}).")
    return {name: value for name, value in values.items() if value}


def read_label(text: str) -> str:
    """The label in `[Join]`."""
    if not text.endswith("]"):
        raise LineError("A button is its label in square brackets, alone on the line, such as [Join].")
    return text[1:-1]
