"""Lines as Discord messages: escaped, so that text stays text, and fitted to the limit."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from bot.render.reply import Line
from rules.core.names import tidy

LIMIT = 2000
_LONGEST_LINE = 900  # even with every character escaped, a line fits a message
_LONGEST_KEPT = 200

_MARKUP = re.compile(r"[\\*_~`]|\|(?=\|)|(?<=\|)\||\[(?=.*\]\()|:(?=[\w+-]+:)|<(?=[^\s>]+>)")
# A backslash does not reliably stop mentions, timestamps and links; a zero-width space does.
_LIVE = re.compile(r"@(?=everyone|here)|<(?=[@#:/+]|\w+:)|:(?=//)|discord(?:app)?(?=\.\w)", re.IGNORECASE)
_BLOCK = re.compile(r"(?=[#>+]|-(?!\d))|\d+(?=\.\s)")  # ends where the backslash goes
_STEP = re.compile(r"\d+\. ")
_WRAP = {"headline": "**{}**", "warning": "⚠ {}", "hint": "-# {}", "dice": "-# {}"}


def escape(text: str) -> str:
    """Stop Discord from reading formatting, mentions or links in the text."""
    return _MARKUP.sub(r"\\\g<0>", _LIVE.sub("\\g<0>\u200b", tidy(text)))


def markdown(line: Line) -> str:
    """Escape a line, then add its style and its ping."""
    text = escape(line.text)
    number = _STEP.match(text) if line.style == "step" else None
    start = number.end() if number else 0  # a list item can open a block, just as a line can
    if block := _BLOCK.match(text, start):
        text = f"{text[: block.end()]}\\{text[block.end() :]}"
    if line.when is not None:
        text = f"{text} <t:{line.when}:R>"
    text = _WRAP.get(line.style, "{}").format(text) if text else ""
    return f"{text} <@{line.ping}>" if line.ping else text


def plain(lines: Iterable[Line]) -> str:
    return "\n".join(tidy(line.worded) for line in lines)


def _spaced(lines: Sequence[Line]) -> list[Line]:
    """Add a blank line after each numbered list, or Discord would make the next line part of it."""
    spaced: list[Line] = []
    for line in lines:
        if spaced and spaced[-1].style == "step" and line.style != "step":
            spaced.append(Line("", keep=line.keep))
        spaced.append(line)
    return spaced


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def pages(lines: Sequence[Line]) -> list[str]:
    """Split the lines into as few messages as will hold them all."""
    lines = _spaced(lines)
    whole = "\n".join(map(markdown, lines))
    if _size(whole) <= LIMIT:
        return [whole]
    filled = [""]
    for line in lines:
        for part in textwrap.wrap(line.text, _LONGEST_LINE) or [""]:  # break at spaces, never inside a number
            text = markdown(line._replace(text=part))
            if _size(filled[-1]) + _size(text) >= LIMIT:
                filled.append("")
            filled[-1] += text + "\n"
    return [page.strip() for page in filled if page.strip()]


def shortened(lines: Sequence[Line], rest: str) -> str:
    """Fit the lines into one message, favouring the first and those marked `keep`. `rest` says where to find more."""
    lines = _spaced(lines)
    whole = "\n".join(map(markdown, lines))
    if _size(whole) <= LIMIT:
        return whole
    note = markdown(Line(f"… {rest}", "hint"))
    room, shown = LIMIT - _size(note), {}
    for place in sorted(range(len(lines)), key=lambda place: not (place == 0 or lines[place].keep)):
        line = lines[place]
        text = markdown(line._replace(text=line.text[:_LONGEST_KEPT] + ("…" if len(line.text) > _LONGEST_KEPT else "")))
        room -= _size(text) + 1
        if room < 0:
            break
        shown[place] = text
    return "\n".join([*(shown[place] for place in sorted(shown)), note])
