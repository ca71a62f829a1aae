"""Hit boxes: the boxes, the board, attacks and moves."""

from bot.render.systems.boxes.presenter import PRESENTER

__all__ = ["PRESENTER"]
