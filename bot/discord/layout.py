"""A message as a card, in Discord's Components V2."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import ceil

from discord import MediaGalleryItem, ui

from bot.discord.controls import rows
from bot.replies.markdown import MOST_NODES, escape, markdown, nodes
from bot.replies.reply import Accent, Bar, Line, Message, Style, Symbol

MOST_COMPONENTS, MOST_CHARACTERS, LONGEST_ALT = 40, 4000, 1024
_COLOURS = {
    Accent.NEUTRAL: 0x99AAB5,
    Accent.CRIT: 0xF1C40F,
    Accent.MISS: 0x5C6370,
    Accent.HEALING: 0x2ECC71,
    Accent.PARTY: 0x5865F2,
    Accent.FOES: 0xE74C3C,
}
_SYMBOLS: dict[Symbol, str] = {
    "crit": "💥",
    "chain": "🔥",
    "miss": "💨",
    "healing": "💚",
    "bloodied": "🩸",
    "down": "💀",
    "success": "✅",
    "failure": "❌",
}
_MOST_RULED = 6  # results that are ruled apart; each takes two of the card's components
_CELLS = 5  # a phone has room for these, a name and a number
_MOST_LARGE_BOXES, _MOST_BOXES = 8, 40
_ACROSS, _CELL_WIDTH = 31, 3  # in letters, on a phone of 360 pixels


def _drawn(bar: Bar) -> str:
    """Green, then orange from bloodied, and red for the last quarter."""
    full = "🟩" if 2 * bar.left > bar.maximum else "🟧" if 4 * bar.left > bar.maximum else "🟥"
    if not bar.boxes or bar.maximum > _MOST_BOXES:
        return (full * bar.filled(_CELLS)).ljust(_CELLS, "⬛")
    full, half, empty = (full, "🔸", "⬛") if bar.maximum <= _MOST_LARGE_BOXES else ("■", "◧", "□")
    return (full * int(bar.left)).ljust(ceil(bar.left), half).ljust(bar.maximum, empty)


def _is_wide(line: Line) -> bool:
    """Whether a phone would wrap the line around its bar."""
    if not line.bar:
        return False
    return len(_drawn(line.bar)) * _CELL_WIDTH + 2 * bool(line.symbol) + len(line.short or line.text) > _ACROSS


def _written(line: Line, large: bool = False, stacked: bool = False) -> Iterator[str]:
    """One line as markdown, and then whatever goes beneath in small type. A `stacked` bar goes under its name."""
    bar, symbol = _drawn(line.bar) if line.bar else "", _SYMBOLS[line.symbol] if line.symbol else ""
    text, end = line.short or line.text, line.figure if bar else line.stress
    lead, figure = text.removesuffix(end).rstrip(), escape(end)
    style = "text" if line.style == "step" else line.style  # a list would swallow the lines after it

    def styled(*words: str, style: Style = style) -> str:
        return markdown(Line(" ".join(filter(None, words)), style, line.ping, when=line.when, link=line.link))

    if large and figure and not bar:
        yield f"{styled(symbol, lead)}\n# {figure}"
    elif large:
        yield "### " + " ".join(filter(None, (symbol, styled(text, style="text"))))
        if bar:
            yield bar
    elif figure and not bar:
        yield f"{styled(symbol, lead, style='text')} **{figure}**"
    elif figure and stacked:
        yield f"{styled(symbol, lead)}\n{bar} {figure}"
    else:
        yield styled(bar, symbol, text)
    if line.small:
        yield markdown(Line(line.small, "dice"))


def _blocks(texts: Iterable[str]) -> list[str]:
    """Join the texts into as few blocks as Discord will draw whole."""
    blocks: list[list[str]] = []
    room = -1
    for text in texts:
        if (count := nodes(text)) > room:
            blocks.append([])
            room = MOST_NODES
        blocks[-1].append(text)
        room -= count
    return [joined for block in blocks if (joined := "\n".join(block)).strip()]


def _body(lines: Sequence[Line]) -> list[list[str]]:
    """The blocks from each heading to the next. The result is large, if it is alone, and precedes warnings."""
    results = [line for line in lines if line.style == "headline" and line.section is None]
    early = list(takewhile(lambda line: line.style == "warning", lines))
    if results:
        lines = [*lines[len(early) :], *early]
    groups: list[list[Line]] = [[]]
    for line in lines:
        if line.style == "heading" or (len(results) <= _MOST_RULED and line in results[1:]):
            groups.append([])
        groups[-1].append(line)

    def written(group: list[Line]) -> list[str]:
        stacked = any(_is_wide(line) for line in group if results != [line])  # all alike, so that the bars line up
        return _blocks("\n".join(_written(line, results == [line], stacked)) for line in group)

    return list(filter(None, map(written, groups)))


def _foot(lines: Sequence[Line], message: Message) -> list[str]:
    """Whose turn it is, and what the buttons will do."""
    abouts = [button for button in message.in_reach if button.about]
    texts: list[str] = []
    runs_on = False
    for line in lines:
        if line.section == "turn" and line.style == "status":
            text = markdown(line._replace(style="headline"))
            texts.append(f"{texts.pop()} {text}" if runs_on else text)
            runs_on = True
        else:
            texts += _written(line)
            runs_on = False
    if runs_on and len(abouts) == 1:
        texts[-1] += f" {escape(abouts[0].label)}:\N{NO-BREAK SPACE}{escape(abouts[0].about)}"
    else:
        texts += (markdown(Line(f"{button.label}: {button.about}", "hint")) for button in abouts)
    return _blocks(texts)


def _split(message: Message) -> tuple[list[Line], list[Line]]:
    """What happened, and what follows from the first word of the next turn on. Dice stay with what happened."""
    lines = message.written
    turn = next((place for place, line in enumerate(lines) if line.section == "turn"), len(lines))
    if any(line.style == "headline" for line in lines[turn:]):
        return lines, []
    late = lines[turn:]
    return lines[:turn] + [one for one in late if one.style == "dice"], [one for one in late if one.style != "dice"]


def _thumbnail(message: Message) -> ui.Thumbnail[ui.LayoutView] | None:
    """The portrait of the one whom the message is about. It and its section are two more components."""
    if len(message.portraits) != 1 or not (only := message.portraits[0]).link:
        return None
    return ui.Thumbnail(only.link, description=only.name)


def card(message: Message) -> ui.LayoutView | None:
    """The whole message as a card, or None if it is better as text, or too large. The caller attaches its files."""
    controls = list(rows(message))
    if not (controls or message.files or any(line.style == "headline" for line in message.written)):
        return None
    above, below = _split(message)
    groups, foot = _body(above), _foot(below, message)
    body = [block for group in groups for block in group]
    parts: list[ui.Item[ui.LayoutView]] = []
    for group in groups:
        parts += [ui.Separator()] if parts else []
        parts += (ui.TextDisplay(block) for block in group)
    for file in message.files:
        url = f"attachment://{file.name}"
        picture = MediaGalleryItem(url, description=file.alt[:LONGEST_ALT])
        parts.append(ui.MediaGallery(picture) if file.alt else ui.File(url))
    if foot and parts:
        parts.append(ui.Separator())
    parts += (ui.TextDisplay(block) for block in foot)
    components = 1 + len(parts) + sum(1 + len(row) for row in controls)
    if components > MOST_COMPONENTS or len("".join(body + foot).encode("utf-16-le")) // 2 > MOST_CHARACTERS:
        return None
    if any(nodes(block) > MOST_NODES for block in body + foot):  # one line of a great many emoji
        return None
    if body and components + 2 <= MOST_COMPONENTS and (thumbnail := _thumbnail(message)):
        parts[0] = ui.Section(body[0], accessory=thumbnail)
    parts += (ui.ActionRow(*row) for row in controls)
    view = ui.LayoutView(timeout=None)
    view.stop()  # or discord.py would hold on to every view that was ever sent
    return view.add_item(ui.Container(*parts, accent_colour=_COLOURS[message.accent]))
