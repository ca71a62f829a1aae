"""Lines as Discord messages: escaped, so that text stays text, and fitted to the limit."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from bot.replies.reply import Line
from rules.core.names import tidy

LIMIT = 2000
# Discord's clients draw 200 pieces of markup in one text, and drop the rest. How they count is not documented.
MOST_NODES = 190
_LONGEST_LINE = 900  # even with every character escaped, a line fits a message
_LONGEST_KEPT = 200


_MARKUP = re.compile(r"[\\*_~`]|\|(?=\|)|(?<=\|)\||\[(?=.*\]\()|:(?=[\w+-]+:)|<(?=[^\s>]+>)")
# A backslash does not reliably stop mentions, timestamps and links; a zero-width space does.
_LIVE = re.compile(r"@(?=everyone|here)|<(?=[@#:/+]|\w+:)|:(?=//)|discord(?:app)?(?=\.\w)", re.IGNORECASE)
_BLOCK = re.compile(r"(?=[#>+]|-(?!\d))|\d+(?=\.\s)")  # ends where the backslash goes
_ROUND = str.maketrans("[]", "()")
_STEP = re.compile(r"\d+\. ")
_EMOJI = (
    "\xa9\xae\u203c\u2049\u20e3\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa\u25ab\u25b6\u25c0\u25fb-\u27bf"
    "\u2934\u2935\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
)
_NODE = re.compile(rf"[{_EMOJI}]|^(?:-#|#+|\d+\.) |(?<!\\)\*\*|<(?:@|t:)|\]\(https:", re.MULTILINE)
_WRAP = {"headline": "**{}**", "heading": "**{}**", "warning": "⚠ {}", "hint": "-# {}", "dice": "-# {}"}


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
    if line.link:  # a bracket in the text would end the link early
        text = f"[{text.translate(_ROUND)}](https://discord.com/channels/{line.link[0]}/{line.link[1]})"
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


def nodes(text: str) -> int:
    """At most how many pieces of markup Discord finds in what `markdown` wrote. Each emoji is one."""
    return len(_NODE.findall(text))


def _fits(text: str) -> bool:
    return _size(text) <= LIMIT and nodes(text) <= MOST_NODES


def pages(lines: Sequence[Line]) -> list[str]:
    """Split the lines into as few messages as will hold them all."""
    lines = _spaced(lines)
    whole = "\n".join(map(markdown, lines))
    if _fits(whole):
        return [whole]
    filled, size, count = [""], 0, 0
    for line in lines:
        width = _LONGEST_LINE if nodes(markdown(line)) <= MOST_NODES else MOST_NODES // 2
        for part in textwrap.wrap(line.text, width) or [""]:  # break at spaces, never inside a number
            text = markdown(line._replace(text=part)) + "\n"
            size, count = size + _size(text), count + nodes(text)
            if size > LIMIT or count > MOST_NODES:
                filled.append("")
                size, count = _size(text), nodes(text)
            filled[-1] += text
    return [page.strip() for page in filled if page.strip()]


def shortened(lines: Sequence[Line], rest: str) -> str:
    """Fit the lines into one message, favouring the first and those marked `keep`. `rest` says where to find more."""
    lines = _spaced(lines)
    if sum(len(line.text) for line in lines) <= 2 * LIMIT and _fits(whole := "\n".join(map(markdown, lines))):
        return whole
    note = markdown(Line(f"… {rest}", "hint"))
    room, nodes_left, shown = LIMIT - _size(note), MOST_NODES - nodes(note), {}
    for place in sorted(range(len(lines)), key=lambda place: not (place == 0 or lines[place].keep)):
        line = lines[place]
        text = markdown(line._replace(text=line.text[:_LONGEST_KEPT] + ("…" if len(line.text) > _LONGEST_KEPT else "")))
        room -= _size(text) + 1
        if room < 0:
            break
        if nodes(text) <= nodes_left:
            shown[place], nodes_left = text, nodes_left - nodes(text)
        elif not (place == 0 or line.keep):
            break
    return "\n".join([*(shown[place] for place in sorted(shown)), note])
