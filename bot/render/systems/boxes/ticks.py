"""Halves of a box, in figures and as a drawing."""

from rules.core.health import Health
from rules.systems.boxes.hits import HIT


def figure(halves: int) -> str:
    """`0`, `½`, `1`, `1½`."""
    whole, half = divmod(halves, HIT)
    return f"{whole or ''}½" if half else str(whole)


def hits(halves: int) -> str:
    return f"{figure(halves)} {'hit' if 0 < halves <= HIT else 'hits'}"


def boxes(halves: int) -> str:
    return f"{figure(halves)} {'box' if 0 < halves <= HIT else 'boxes'}"


def drawn(health: Health) -> str:
    """`XX/|000`. With an odd number of boxes, the bar follows the one in which the bloodied mark falls."""
    count = (health.maximum or 0) // HIT
    whole, half = divmod(health.lost, HIT)
    row, mark = ("X" * whole + "/" * half).ljust(count, "0"), (count + 1) // 2
    return f"{row[:mark]}|{row[mark:]}" if count > 1 else row
