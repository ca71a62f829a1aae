"""Bar charts as PNGs. Pillow loads on first use.

A phone shrinks a chart to about a third, so its text is large and brief. Only ASCII is drawn, because
Pillow's own font has few alphabets.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw
    from PIL.ImageFont import FreeTypeFont
    from PIL.ImageFont import ImageFont as BitmapFont


# Blue and orange stay apart for colour-blind readers.
BLUE, ORANGE, GREY, BAND, INK = "#2f6fc1", "#e07b10", "#8a9099", "#dde1e7", "#1c1e21"
_PAPER, _GRID = "#ffffff", "#e6e8eb"
_WIDTH, _MARGIN = 1000, 28
_TITLE, _TEXT = 42, 32


class Bar(NamedTuple):
    value: float
    colour: str = BLUE
    label: str = ""  # left out where it would run into its neighbour's
    expected: float | None = None
    usual: tuple[float, float] | None = None
    beside: float | None = None  # a second value, drawn in orange


@dataclass(frozen=True)
class Panel:
    title: str
    bars: Sequence[Bar]
    key: Sequence[tuple[str, str]] = ()  # a colour and its meaning
    caption: str = ""
    percent: bool = False
    height: int = 640


@cache
def _font(size: int) -> FreeTypeFont | BitmapFont:
    from PIL import ImageFont

    return ImageFont.load_default(size)


def chart(panels: Sequence[Panel]) -> bytes:
    """Draw the panels one below another, and return the PNG."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (_WIDTH, sum(panel.height for panel in panels)), _PAPER)
    draw, top = ImageDraw.Draw(image), 0
    for panel in panels:
        _panel(draw, panel, top)
        top += panel.height
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def round_steps() -> Iterator[int]:
    """1, 2, 5, 10, 20 and so on."""
    scale = 1
    while True:
        yield from (scale, 2 * scale, 5 * scale)
        scale *= 10


def _write(draw: ImageDraw, x: float, y: float, text: str, anchor: str, size: int = _TEXT) -> None:
    draw.text((x, y), text, INK, _font(size), anchor)


def _panel(draw: ImageDraw, panel: Panel, top: int) -> None:
    _write(draw, _MARGIN, top + 62, panel.title, "ls", _TITLE)
    x = float(_MARGIN)
    for colour, meaning in panel.key:
        thickness = 3 if colour == INK else 14
        draw.rectangle((x, top + 104 - thickness, x + 28, top + 104 + thickness), colour)
        _write(draw, x + 40, top + 104, meaning, "lm")
        x += 72 + _font(_TEXT).getlength(meaning)
    floor = top + panel.height - (108 if panel.caption else 66)
    left, scale = _grid(draw, panel, floor, floor - top - (158 if panel.key else 106))
    _bars(draw, panel.bars, left, floor, scale)
    _write(draw, (left + _WIDTH - _MARGIN) / 2, floor + 86, panel.caption, "ms")


def _grid(draw: ImageDraw, panel: Panel, floor: int, height: int) -> tuple[float, float]:
    """Draw the grid lines, and return the x at which the bars start and the pixels for a value of 1."""
    unit = 0.01 if panel.percent else 1
    tallest = max(max(bar.value, bar.beside or 0, bar.usual[1] if bar.usual else 0) for bar in panel.bars) / unit
    step = next(step for step in round_steps() if tallest <= 5 * step + 1e-6)
    marks = range(0, step * max(1, math.ceil(tallest / step - 1e-6)) + 1, step)
    texts = [f"{mark:,}{'%' if panel.percent else ''}" for mark in marks]
    left = _MARGIN + _font(_TEXT).getlength(texts[-1]) + 14
    for mark, text in zip(marks, texts, strict=True):
        y = floor - height * mark / marks[-1]
        draw.line((left, y, _WIDTH - _MARGIN, y), _GRID, 2)
        _write(draw, left - 14, y, text, "rm")
    return left, height / (marks[-1] * unit)


def _bars(draw: ImageDraw, bars: Sequence[Bar], left: float, floor: int, scale: float) -> None:
    width, free = (_WIDTH - _MARGIN - left) / len(bars), 0.0
    for place, bar in enumerate(bars):
        start, middle, end = (left + width * (place + part) for part in (0, 0.5, 1))
        if bar.usual:
            draw.rectangle((start, floor - scale * bar.usual[1], end, floor - scale * bar.usual[0]), BAND)
        half = min(width * (0.28 if bar.usual else 0.4), 70)
        edge = middle + half if bar.beside is None else middle
        for value, colour, x, to in (
            (bar.value, bar.colour, middle - half, edge),
            (bar.beside, ORANGE, edge, middle + half),
        ):
            if value:  # even a tiny value gets a visible bar
                draw.rectangle((x, floor - max(scale * value, 3), to, floor), colour)
        if bar.expected is not None:
            draw.line((start, floor - scale * bar.expected, end, floor - scale * bar.expected), INK, 4)
        reach = _font(_TEXT).getlength(bar.label) / 2
        if bar.label and (middle := min(middle, _WIDTH - reach - 4)) - reach >= free:
            draw.line((start + width / 2, floor, start + width / 2, floor + 10), INK, 2)
            _write(draw, middle, floor + 44, bar.label, "ms")
            free = middle + reach + 5
    draw.line((left, floor, _WIDTH - _MARGIN, floor), INK, 2)
